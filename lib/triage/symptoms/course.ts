import { isCombined } from '../../model/probe/failure';
import type { ProbeCounters } from '../../model/kubernetes/metrics';
import { timingOf, type Timing } from '../../model/probe/probe';
import type { ContainerStatus } from '../../model/kubernetes/records';
import { detectionWindow, type TimeWindow } from '../../model/probe/timing';
import type { Replica } from '../../model/kubernetes/workload';
import { firstAttemptBy, passedBetweenFailures, startupTook, wasReady } from './attempts';
import { graceOf, killDuring, lifetimeOf, SIGKILL_EXIT } from './ending';
import { countedFailuresOf, firstOf, firstStartOf, killsOf, secondsBetween, SLACK_SECONDS, totalOf } from './events';
import type { Symptom } from './symptom';

/**
 * When a probe's failures come. A slow app and a hung one give the same message, and so do a slow start and a server
 * that died: this is what tells them apart.
 */
export type Course =
  { pattern: 'from-the-start' | 'now-and-then' | 'unclear' } | { pattern: 'after-passing'; seconds: number };

/** A readiness probe that has failed for this long is not failing intermittently. */
const MAX_EPISODE_SECONDS = 60;

/** How old the last instance was when the kubelet decided to kill it. It then had up to the grace period to exit. */
function ageAtKill(replica: Replica, { termination }: ContainerStatus): TimeWindow | null {
  const lifetime = termination && lifetimeOf(termination);
  if (!termination?.startedAt || lifetime === null) return null;
  const kill = killDuring(replica, termination);
  if (kill) {
    const age = secondsBetween(termination.startedAt, kill.at);
    return { earliest: age, latest: age };
  }
  const earliest = Math.max(0, lifetime - graceOf(replica, 'liveness'));
  return { earliest, latest: termination.exitCode === SIGKILL_EXIT ? earliest : lifetime };
}

function livenessCourse(replica: Replica, status: ContainerStatus, timing: Timing, counters?: ProbeCounters): Course {
  if (counters?.passed === 0 && counters.failed > 0) return { pattern: 'from-the-start' };
  const detection = detectionWindow(timing, 'hang');
  const begins = Math.max(timing.initialDelaySeconds, startupTook(replica, status.termination?.startedAt ?? 0));
  const neverPassedBy = begins + detection.latest + SLACK_SECONDS;
  const failures = countedFailuresOf(replica, 'liveness').filter(({ message }) => !isCombined(message));
  const firstStart = firstStartOf(replica);
  const kills = killsOf(replica);
  const begun = firstStart ?? replica.pod.createdAt;
  // A first failure that came well before the first kill, and after the start, began a run that ended by itself.
  const firstRunEnded =
    kills.length > 0 &&
    secondsBetween(begun, firstOf(failures)) > firstAttemptBy(replica, timing, begun) &&
    secondsBetween(firstOf(failures), firstOf(kills)) > 2 * detection.latest + SLACK_SECONDS;
  const judge = (age: number): Course => {
    if (age <= neverPassedBy) return { pattern: 'from-the-start' };
    // Each kill takes one run of failures, and a start may cost almost another. Any more were followed by a pass.
    const recovers = firstRunEnded || totalOf(failures) > 2 * timing.failureThreshold * (status.restarts + 1);
    return recovers ? { pattern: 'now-and-then' } : { pattern: 'after-passing', seconds: age - detection.latest };
  };

  const age = ageAtKill(replica, status);
  if (age && (age.earliest > neverPassedBy || age.latest <= neverPassedBy)) return judge(age.earliest);

  // A long grace period blurs the last kill, but events keep the exact time of their first occurrence.
  const firstKill =
    kills.length > 0 ? firstOf(kills) : firstOf(failures) + (detection.earliest - timing.timeoutSeconds) * 1000;
  if (firstStart !== null && firstKill < Infinity) return judge(secondsBetween(firstStart, firstKill));
  return age && counters?.passed ? judge(age.latest) : { pattern: 'unclear' };
}

function readinessCourse(replica: Replica, status: ContainerStatus, timing: Timing, now: number): Course {
  const { startedAt } = status;
  const lostAt = replica.pod.readyChangedAt;
  if (startedAt === null || lostAt === null || !wasReady(replica, status)) return { pattern: 'from-the-start' };
  const detection = detectionWindow(timing, 'hang').latest;
  const failures = countedFailuresOf(replica, 'readiness').filter(({ signal }) => signal.kind !== 'refused');
  const failedEarlier = secondsBetween(firstOf(failures), lostAt) > 2 * detection;
  const recoveredBefore = failedEarlier && passedBetweenFailures(replica, 'readiness', timing, startedAt);
  if (recoveredBefore && secondsBetween(lostAt, now) < MAX_EPISODE_SECONDS) return { pattern: 'now-and-then' };
  return { pattern: 'after-passing', seconds: Math.max(0, secondsBetween(startedAt, lostAt) - detection) };
}

export function courseOf({ replica, probe, trouble }: Symptom, now: number, counters?: ProbeCounters): Course {
  const timing = probe && timingOf(replica.spec.probes[probe]);
  if (!timing || !replica.status) return { pattern: 'unclear' };
  if (trouble === 'flapping') return { pattern: 'now-and-then' };
  if (probe === 'startup' || trouble === 'unchecked') return { pattern: 'from-the-start' };
  return probe === 'liveness'
    ? livenessCourse(replica, replica.status, timing, counters)
    : readinessCourse(replica, replica.status, timing, now);
}
