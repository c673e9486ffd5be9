/** The Date header has whole seconds, and API servers behind one address differ a little. */
const MIN_SKEW_MS = 3000;

/** How far the cluster's clock is ahead. A slow answer, which fits a wide range, does not move the former estimate. */
export function estimateSkew(formerMs: number, reply: { date: number; sentAt: number; receivedAt: number }): number {
  const least = reply.date - reply.receivedAt;
  const most = reply.date - reply.sentAt;
  if (Number.isNaN(least) || (formerMs > least - MIN_SKEW_MS && formerMs < most + MIN_SKEW_MS)) return formerMs;
  return Math.abs(least) >= MIN_SKEW_MS ? least : 0;
}
