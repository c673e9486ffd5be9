import type { Start } from '../model/probe/evidence';
import type { PodHistory } from '../model/probe/probe-history';
import { attemptSpacing, killWindow, startBudget } from '../model/probe/timing';
import { SLACK_SECONDS } from '../triage/symptoms/events';
import { overBy, type FailureRun } from './failure-runs';

// A start ends when the probe that could kill it first passes: the startup probe, or else the liveness probe.

type Termination = PodHistory['terminations'][number];

/** It began with the probe's first attempt, or before the pod was first ready. */
export function isOfStart({ starts, probes }: PodHistory, { startedAt, first, setup, probe }: FailureRun): boolean {
  if (probe === 'startup') return true;
  if (startedAt === null) return false;
  const ready = starts.find(({ at }) => at === startedAt)?.seconds ?? 0;
  const firstAttempt = probes.startup ? 0 : setup.initialDelaySeconds + setup.periodSeconds + setup.timeoutSeconds;
  return (first - startedAt) / 1000 <= Math.max(ready, firstAttempt) + 1;
}

/** Timeouts from the first attempt on are slow responses, and no start. */
export function isKilledStart({ probes }: PodHistory, kill: Termination, lastRun: FailureRun | undefined): boolean {
  if (lastRun?.mode === 'hang') return false;
  if (kill.by === 'startup') return true;
  if (probes.startup || !probes.liveness || kill.lifetime === null) return false;
  // A lifetime includes the grace period.
  const isOwn = lastRun?.startedAt === kill.at - kill.lifetime * 1000;
  const failedFor = isOwn && lastRun.startedAt ? (lastRun.last - lastRun.startedAt) / 1000 : kill.lifetime;
  return failedFor <= killWindow(probes.liveness, 'refusal').latest + SLACK_SECONDS;
}

/** A time to being ready is only an upper bound, if the pod's probes did not ask sooner or asked something else. */
function lowerBoundOf({ startup, liveness, readiness }: PodHistory['probes'], readySeconds: number): number {
  const gate = startup ?? liveness ?? readiness;
  const asking = [startup, readiness].filter((setup) => setup !== null);
  if (!gate || asking.some(({ call }) => call !== gate.call)) return 0;
  const unseen = asking.reduce((total, { periodSeconds }) => total + periodSeconds, 0);
  const delay = Math.max(...asking.map(({ initialDelaySeconds }) => initialDelaySeconds));
  // The gate would have killed it, so this was a later return to being ready.
  const outlived = gate !== readiness && readySeconds > killWindow(gate, 'hang').latest + unseen + SLACK_SECONDS;
  return outlived || readySeconds <= delay + unseen + 1 ? 0 : readySeconds - unseen - 1;
}

/** Those that passed in the end. `runs` are those of its starts. */
export function finishedStarts(pod: PodHistory, runs: FailureRun[], now: number): Start[] {
  const gate = pod.probes.startup ?? pod.probes.liveness;
  const isDirect = pod.probes.startup !== null || pod.probes.readiness?.call === gate?.call;
  const starts = new Map<number, Start>(
    pod.starts.map(({ at, seconds }) => [
      at,
      { at, atLeast: lowerBoundOf(pod.probes, seconds), atMost: seconds, mode: 'refusal', isDirect },
    ]),
  );
  for (const run of runs) {
    const { startedAt: at, last, setup, mode } = run;
    if (at === null || (setup.call !== gate?.call && !run.refused)) continue;
    const known = starts.get(at);
    const ended = pod.terminations.some((termination) => termination.at >= last && termination.at <= overBy(run));
    const isPassed = setup === gate && now >= overBy(run) && !ended && run.count < setup.failureThreshold;
    if (!known && !isPassed) continue;
    // An attempt that timed out shows only that the app was not up when it began.
    const failedUntil = (last - at) / 1000 - (mode === 'hang' ? setup.timeoutSeconds : 0);
    const passedBy = (last - at) / 1000 + attemptSpacing(setup, mode) + 1;
    const atMost = known && (known.isDirect || !isPassed) ? (known.atMost ?? passedBy) : passedBy;
    const atLeast = Math.min(atMost, Math.max(known?.atLeast ?? 0, failedUntil));
    starts.set(at, { at, atLeast, atMost, mode, isDirect: isPassed || Boolean(known?.isDirect) });
  }
  return [...starts.values()];
}

export function killedStart({ probes }: PodHistory, { at }: Termination): Start[] {
  const gate = probes.startup ?? probes.liveness;
  return gate ? [{ at, atLeast: startBudget(gate), atMost: null, mode: 'refusal', isDirect: true }] : [];
}
