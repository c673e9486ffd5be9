import { DEFAULT_TIMING, type Timing } from './probe';
import { attemptSpacing, detectionWindow, type FailureMode } from './timing';

// From what was measured to the value of a setting. Triage, Audit and Tune all size their advice here.

const MARGIN = 2;
const MIN_START_MARGIN_SECONDS = 30;

/** An app that needs longer than this to respond to a health check is not merely slow. */
export const MAX_TIMEOUT_SECONDS = 60;
/** An app that is still not up after this long is stuck, not slow. */
export const MAX_BUDGET_SECONDS = 1800;
/** An attempt that outlasts this has met a stall or a lack of CPU, which a longer timeout does not cure. */
export const GENEROUS_TIMEOUT_SECONDS = 5;
/** An app that does not respond for longer than this has hung, unless it is seen to recover. */
export const MAX_STALL_SECONDS = 60;
/** For a start that has not been measured. */
export const FIRST_BUDGET_SECONDS = 300;
export const NEW_PROBE_PERIOD_SECONDS = 5;

export function timeoutFor(responseSeconds: number): number {
  return Math.max(1, Math.ceil(MARGIN * Number(responseSeconds.toFixed(1))));
}

/** For a probe that times out, which does not show how long the response would have taken. */
export function firstTimeoutAbove(timeoutSeconds: number): number {
  return Math.min(3 * timeoutSeconds, timeoutSeconds + 10);
}

export function budgetFor(startSeconds: number): number {
  return Math.max(MARGIN * startSeconds, startSeconds + MIN_START_MARGIN_SECONDS);
}

/** For a start that was killed, which does not show how long it would have taken. */
export function firstBudgetAbove(budgetSeconds: number): number {
  return Math.max(FIRST_BUDGET_SECONDS, 3 * budgetSeconds);
}

export function toleranceFor(stallSeconds: number): number {
  return MARGIN * stallSeconds;
}

/** How long a stall must last before the probe can act on it. */
export function toleratedStallOf(timing: Timing): number {
  return detectionWindow(timing, 'hang').earliest;
}

/** The failure threshold at which a stall of this length passes. Never below Kubernetes' default. */
export function thresholdForStall(timing: Timing, seconds: number, mode: FailureMode = 'hang'): number {
  const lastAttempt = mode === 'hang' ? timing.timeoutSeconds : 0;
  const needed = Math.ceil((seconds - lastAttempt) / attemptSpacing(timing, mode)) + 1;
  return Math.max(needed, DEFAULT_TIMING.failureThreshold);
}
