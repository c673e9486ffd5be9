import type { Timing } from './probe';

/** In seconds. The kubelet's ticker is not aligned with anything, so every prediction is a period wide. */
export interface Window {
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
export function detectionWindow(timing: Timing, mode: FailureMode): Window {
  const lastAttempt = mode === 'hang' ? timing.timeoutSeconds : 0;
  const earliest = (timing.failureThreshold - 1) * attemptSpacing(timing, mode) + lastAttempt;
  return { earliest, latest: earliest + timing.periodSeconds };
}

/** From the container's start to the failure threshold, for an app that never passes. */
export function killWindow(timing: Timing, mode: FailureMode): Window {
  const { earliest, latest } = detectionWindow(timing, mode);
  return { earliest: timing.initialDelaySeconds + earliest, latest: timing.initialDelaySeconds + latest };
}

/** From an app's recovery to its being ready again. */
export function recoveryWindow({ successThreshold, periodSeconds }: Timing): Window {
  return { earliest: (successThreshold - 1) * periodSeconds, latest: successThreshold * periodSeconds };
}
