/** How long a fault may go unnoticed, and how often it is tried again. docs/reference/clusters.md quotes some. */
export const TIME_LIMITS = {
  heartbeatMs: 10_000,
  heartbeatTimeoutMs: 10_000,
  /** A watch has no heartbeat, and its permissions are checked only when it opens, so the server is asked to end it soon. */
  watchMs: 15_000,
  watchOverdueMs: 5000,
  /** A watch that stays open this long has been accepted, and has sent what was missed. */
  watchSettleMs: 1000,
  /** A kind may go this long without a watch before it is called behind. Most new lists take less. */
  lagMs: 2000,
  firstRetryMs: 250,
  longestRetryMs: 8000,
  /** Between the retries of all kinds together, for as long as none succeeds. */
  retrySpacingMs: 500,
  /** The longest wait before a forbidden request is tried again. */
  recheckPermissionsMs: 45_000,
  /** Long enough for a person to log in through a browser. */
  loginMs: 120_000,
  /** How long a request waits for a login that is being renewed. */
  loginWaitMs: 10_000,
  /** Many requests fail together; they share one new login, which may open a browser. */
  loginIntervalMs: 5000,
};

export type TimeLimits = typeof TIME_LIMITS;
