import { isCombined } from '../model/failure';
import { timingOf, type Timing } from '../model/probe';
import type { ContainerStatus } from '../model/records';
import { detectionWindow, type Window } from '../model/timing';
import type { Replica } from '../model/workload';
import { graceOf, killDuring, lifetimeOf, SIGKILL_EXIT } from './ending';
import { countedFailuresOf, firstOf, firstStartOf, killsOf, secondsBetween, SLACK_SECONDS, totalOf } from './events';
import { passedBetweenFailures, startupTook, wasReady, type Symptom } from './trouble';

/**
 * A slow app and a hung one give the same timeout message. What differs is when the timeouts come: from the first
 * attempt ("constant"), now and then ("intermittent"), or for good after a spell of passing ("went-silent").
 */
export type Silence =
  { pattern: 'constant' | 'intermittent' | 'unclear' } | { pattern: 'went-silent'; afterSeconds: number };

/** Spells of slowness pass; a readiness probe that has had no answer for this long is looking at a hang. */
const LONGEST_SPELL_SECONDS = 60;

/** How old the last instance was when the kubelet decided to kill it. It then had up to the grace period to exit. */
function ageAtKill(replica: Replica, { termination }: ContainerStatus): Window | null {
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

function livenessSilence(replica: Replica, status: ContainerStatus, timing: Timing): Silence {
  const timeouts = countedFailuresOf(replica, 'liveness').filter(
    ({ signal, message }) => signal.kind === 'timeout' && !isCombined(message),
  );
  // Each kill takes one run of failures. Any more were followed by a pass.
  if (totalOf(timeouts) > (timing.failureThreshold + 1) * (status.restarts + 1)) return { pattern: 'intermittent' };

  const detection = detectionWindow(timing, 'hang');
  const begins = Math.max(timing.initialDelaySeconds, startupTook(replica, status.termination?.startedAt ?? 0));
  const neverPassedBy = begins + detection.latest + SLACK_SECONDS;
  const judge = (age: number): Silence =>
    age > neverPassedBy ? { pattern: 'went-silent', afterSeconds: age - detection.latest } : { pattern: 'constant' };

  const age = ageAtKill(replica, status);
  if (age && (age.earliest > neverPassedBy || age.latest <= neverPassedBy)) return judge(age.earliest);

  // A long grace period blurs the last kill, but events keep the exact time of their first occurrence.
  const firstStart = firstStartOf(replica);
  const firstKill = Math.min(
    firstOf(killsOf(replica)),
    firstOf(timeouts) + (detection.earliest - timing.timeoutSeconds) * 1000,
  );
  return firstStart !== null && firstKill < Infinity
    ? judge(secondsBetween(firstStart, firstKill))
    : { pattern: 'unclear' };
}

function readinessSilence(replica: Replica, status: ContainerStatus, timing: Timing, now: number): Silence {
  const { startedAt } = status;
  const lostAt = replica.pod.readyChangedAt;
  if (startedAt === null || lostAt === null || !wasReady(replica, status)) return { pattern: 'constant' };
  const detection = detectionWindow(timing, 'hang').latest;
  const failedEarlier = secondsBetween(firstOf(countedFailuresOf(replica, 'readiness')), lostAt) > 2 * detection;
  const recoveredBefore = failedEarlier && passedBetweenFailures(replica, 'readiness', timing, startedAt);
  if (recoveredBefore && secondsBetween(lostAt, now) < LONGEST_SPELL_SECONDS) return { pattern: 'intermittent' };
  return { pattern: 'went-silent', afterSeconds: Math.max(0, secondsBetween(startedAt, lostAt) - detection) };
}

export function silenceOf({ replica, probe, trouble }: Symptom, now: number): Silence {
  const timing = probe && timingOf(replica.spec.probes[probe]);
  if (!timing || !replica.status) return { pattern: 'unclear' };
  if (trouble === 'flapping') return { pattern: 'intermittent' };
  if (probe === 'startup' || trouble === 'unchecked') return { pattern: 'constant' };
  return probe === 'liveness'
    ? livenessSilence(replica, replica.status, timing)
    : readinessSilence(replica, replica.status, timing, now);
}
