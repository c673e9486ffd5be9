import { timingOf, type ProbeType, type Timing } from '../../model/probe/probe';
import type { ContainerStatus } from '../../model/kubernetes/records';
import { attemptSpacing, killWindow } from '../../model/probe/timing';
import type { Replica } from '../../model/kubernetes/workload';
import { countedFailuresOf, firstOf, lastOf, secondsBetween, SLACK_SECONDS, totalOf } from './events';

// Kubernetes records no attempt that passes. These infer them from the times of those that failed.

/** Whether this instance has been ready: the pod's readiness changed well after the instance began. */
export function wasReady({ pod }: Replica, { startedAt }: ContainerStatus): boolean {
  return (
    startedAt !== null && pod.readyChangedAt !== null && secondsBetween(startedAt, pod.readyChangedAt) > SLACK_SECONDS
  );
}

/** Whether a probe of the running instance passed at some point between its failures, and before `until`. */
export function passedBetweenFailures(
  replica: Replica,
  probe: ProbeType,
  timing: Timing,
  startedAt: number,
  until = Infinity,
): boolean {
  const failures = countedFailuresOf(replica, probe).filter(({ firstAt }) => firstAt >= startedAt);
  const attempts =
    secondsBetween(firstOf(failures), Math.min(lastOf(failures), until)) / attemptSpacing(timing, 'hang');
  return attempts > totalOf(failures) * 1.5 + 1;
}

/** The latest that a probe's first attempt can have ended, in seconds from the instance's start. */
export function firstAttemptBy(replica: Replica, timing: Timing, startedAt: number): number {
  const begins = Math.max(timing.initialDelaySeconds, startupTook(replica, startedAt));
  return begins + timing.periodSeconds + timing.timeoutSeconds + SLACK_SECONDS;
}

/** A generous estimate of how long the startup probe held back the others, in the instance that began then. */
export function startupTook(replica: Replica, startedAt: number): number {
  const timing = timingOf(replica.spec.probes.startup);
  if (!timing) return 0;
  const failures = countedFailuresOf(replica, 'startup');
  const spacing = attemptSpacing(timing, 'hang');
  const budget = killWindow(timing, 'hang').latest;
  const seen = secondsBetween(startedAt, lastOf(failures));
  // Throttling may have cut the failures short, so their number in an average start is used as well.
  const average = timing.initialDelaySeconds + (totalOf(failures) / ((replica.status?.restarts ?? 0) + 1)) * spacing;
  return Math.min(budget, Math.max(seen <= budget ? seen : 0, average) + 2 * spacing);
}
