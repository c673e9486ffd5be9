import type { Timing } from './probe';

/** In seconds. The kubelet's ticker is not aligned with anything, so every prediction is a period wide. */
export interface TimeWindow {
  earliest: number;
  latest: number;
}

/** A refused attempt fails at once; one that hangs fails after the timeout. */
export type FailureMode = 'refusal' | 'hang';

/** Attempts never overlap, so one that outlasts the period delays the next. */
export function attemptSpacing({ periodSeconds, timeoutSeconds }: Timing, mode: FailureMode): number {
  return mode === 'hang' ? Math.max(periodSeconds, timeoutSeconds) : periodSeconds;
}

/** From the moment a running app goes wrong to the probe reaching its failure threshold. */
export function detectionWindow(timing: Timing, mode: FailureMode): TimeWindow {
  const lastAttempt = mode === 'hang' ? timing.timeoutSeconds : 0;
  const earliest = (timing.failureThreshold - 1) * attemptSpacing(timing, mode) + lastAttempt;
  return { earliest, latest: earliest + timing.periodSeconds };
}

/** From the container's start to the failure threshold, for an app that never passes. */
export function killWindow(timing: Timing, mode: FailureMode): TimeWindow {
  const { earliest, latest } = detectionWindow(timing, mode);
  return { earliest: timing.initialDelaySeconds + earliest, latest: timing.initialDelaySeconds + latest };
}

/** From an app's recovery to its being ready again. */
export function recoveryWindow({ successThreshold, periodSeconds }: Timing): TimeWindow {
  return { earliest: (successThreshold - 1) * periodSeconds, latest: successThreshold * periodSeconds };
}

/** When each failing attempt begins and ends, counted from the first, if they come as early as they can. */
export function failingAttempts(timing: Timing, mode: FailureMode, most: number): [start: number, end: number][] {
  const spacing = attemptSpacing(timing, mode);
  return Array.from({ length: Math.min(timing.failureThreshold, most) }, (_, index) => [
    index * spacing,
    index * spacing + (mode === 'hang' ? timing.timeoutSeconds : 0),
  ]);
}

/** The failure threshold at which an app has at least this long to start. */
export function thresholdForBudget({ initialDelaySeconds, periodSeconds }: Timing, seconds: number): number {
  return Math.max(1, Math.ceil((seconds - initialDelaySeconds) / periodSeconds) + 1);
}

/** The shortest time after which an app that refuses connections can be killed. */
export function startBudget(timing: Timing): number {
  return killWindow(timing, 'refusal').earliest;
}
