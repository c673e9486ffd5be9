import type { Stall } from '../model/probe/evidence';
import type { PodHistory, ProbeSetup } from '../model/probe/probe-history';
import { timeoutFor } from '../model/probe/sizing';
import { attemptSpacing, detectionWindow, type FailureMode } from '../model/probe/timing';
import { overBy, type FailureRun } from './failure-runs';

/** Timeouts are put down to slow responses if those come near the timeout. */
function passesWith({ timeoutSeconds }: ProbeSetup, mode: FailureMode, slowResponse: number | null): number | null {
  const explained = mode === 'hang' && slowResponse !== null && timeoutFor(slowResponse) > timeoutSeconds;
  return explained ? timeoutFor(slowResponse) : null;
}

/** It began up to a period before the first failure, and ended in time for the next attempt to pass. */
function stallOf({ setup, mode, count, first }: FailureRun, slowResponse: number | null): Stall & { atMost: number } {
  const { earliest, latest } = detectionWindow({ ...setup, failureThreshold: count }, mode);
  const passesWithTimeout = passesWith(setup, mode, slowResponse);
  return { at: first, atLeast: earliest, atMost: latest + attemptSpacing(setup, mode), mode, passesWithTimeout };
}

function overlap(a: FailureRun, b: FailureRun): boolean {
  const slack = Math.max(a.setup.timeoutSeconds, b.setup.timeoutSeconds) * 1000;
  return a.first <= b.last + slack && b.first <= a.last + slack;
}

/**
 * Those that ended by themselves. `runs` are those of a started app. A readiness probe that makes the liveness call
 * shows stalls that are too short for the liveness probe to see, and measures the others more finely.
 */
export function endedStalls(pod: PodHistory, runs: FailureRun[], slowResponse: number | null, now: number): Stall[] {
  const { liveness } = pod.probes;
  if (!liveness) return [];
  const isOver = (run: FailureRun): boolean =>
    now >= overBy(run) && !pod.terminations.some(({ at }) => at >= run.first && at <= overBy(run));
  const own = runs.filter(({ probe }) => probe === 'liveness');
  const finer = runs.filter(
    ({ probe, setup, mode }) => probe === 'readiness' && setup.call === liveness.call && mode === 'hang',
  );

  const failed = own
    .filter((run) => isOver(run) && run.count < liveness.failureThreshold)
    .map((run) => {
      const stall = stallOf(run, slowResponse);
      const twins = finer.filter(
        (other) => overlap(run, other) && other.setup.timeoutSeconds <= liveness.timeoutSeconds,
      );
      const fine = twins.length === 1 && twins[0] ? stallOf(twins[0], slowResponse) : null;
      // Held-back events leave a readiness run shorter than it was.
      if (!fine || fine.atMost < stall.atLeast || fine.atLeast > stall.atMost) return stall;
      return { ...stall, atLeast: Math.max(stall.atLeast, fine.atLeast), atMost: Math.min(stall.atMost, fine.atMost) };
    });
  const passed = finer
    .filter((run) => isOver(run) && !own.some((other) => overlap(run, other)))
    .map((run) => {
      const stall = stallOf(run, slowResponse);
      const outlastsOneAttempt = stall.atLeast >= liveness.periodSeconds + liveness.timeoutSeconds;
      return outlastsOneAttempt ? { ...stall, passesWithTimeout: liveness.timeoutSeconds } : stall;
    });
  return [...failed, ...passed];
}

export function killedStall(pod: PodHistory, at: number, mode: FailureMode, slowResponse: number | null): Stall[] {
  const { liveness } = pod.probes;
  if (!liveness) return [];
  const atLeast = detectionWindow(liveness, mode).earliest;
  return [{ at, atLeast, atMost: null, mode, passesWithTimeout: passesWith(liveness, mode, slowResponse) }];
}
