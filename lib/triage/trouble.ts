import { PROBE_TYPES, timingOf, type ProbeType, type Timing } from '../model/probe';
import { isActive, type ContainerStatus } from '../model/records';
import { attemptSpacing, killWindow } from '../model/timing';
import type { Ending, Trouble } from '../model/verdict';
import type { Replica } from '../model/workload';
import { endingOf, lifetimeOf } from './ending';
import {
  countedFailuresOf,
  failuresOf,
  firstOf,
  killsOf,
  lastOf,
  RECENT_MS,
  secondsBetween,
  SLACK_SECONDS,
  totalOf,
} from './events';

/** What is wrong with one container in one pod. */
export interface Symptom {
  replica: Replica;
  trouble: Trouble;
  /** The probe that acts, or fails to. */
  probe: ProbeType | null;
  /** Set while it is restarting, if its last termination is known. */
  ending: Ending | null;
}

type Sign = Omit<Symptom, 'replica'>;

const STARTING_REASONS = ['ContainerCreating', 'PodInitializing'];
/** A loop is over once the container has outlived its former lifetime twice, or this long. */
const LONGEST_LOOP_MS = 60 * 60_000;
/** An app with no startup probe declares no start-up time, so it is given this much to become ready. */
const START_ALLOWANCE_SECONDS = 60;

/** The last state goes when the runtime's dead container is collected. Then only events tell which probe acts. */
function backingOff(replica: Replica, { waitingReason }: ContainerStatus): Sign | null {
  if (waitingReason !== 'CrashLoopBackOff') return null;
  const probe = (['liveness', 'startup'] as const).find((type) => {
    const killed = killsOf(replica).some(({ signal }) => signal.probe === type);
    // An app that dies by itself refuses connections too.
    return killed || countedFailuresOf(replica, type).some(({ signal }) => signal.kind !== 'refused');
  });
  return { trouble: 'restarting', probe: probe ?? null, ending: null };
}

function restarting(replica: Replica, status: ContainerStatus, now: number): Sign | null {
  const { termination, restarts, state } = status;
  if (!termination) return backingOff(replica, status);
  const ending = endingOf(replica, termination);
  // One container of a Job's pod may finish while the others run on.
  if (state === 'terminated' && restarts === 0 && ending.by === 'exit' && termination.exitCode === 0) return null;
  if (state === 'running') {
    const formerLifeMs = restarts > 1 ? (lifetimeOf(termination) ?? 0) * 1000 : 0;
    const quietMs = now - (status.startedAt ?? termination.finishedAt ?? 0);
    if (quietMs > Math.max(RECENT_MS, Math.min(2 * formerLifeMs, LONGEST_LOOP_MS))) return null;
  } else if (state === 'waiting' && cannotStart(status)) {
    return null;
  }
  const probe = ending.by === 'liveness' || ending.by === 'startup' ? ending.by : null;
  return { trouble: 'restarting', probe, ending };
}

function cannotStart({ waitingReason }: ContainerStatus): boolean {
  return (
    waitingReason !== null && ![...STARTING_REASONS, 'CrashLoopBackOff', 'RunContainerError'].includes(waitingReason)
  );
}

function unready(replica: Replica, status: ContainerStatus, now: number): Sign | null {
  if (status.ready) return null;
  if (status.startedAt === null) return cannotStart(status) ? { trouble: 'unready', probe: null, ending: null } : null;

  const probe = status.started ? 'readiness' : 'startup';
  const timing = timingOf(replica.spec.probes[probe]);
  if (!timing) return null;
  const sign: Sign = { trouble: 'unready', probe, ending: null };
  const failures = failuresOf(replica, probe);
  if (failures.some(({ signal }) => signal.result === 'errored')) return sign;

  const age = secondsBetween(status.startedAt, now);
  const budget = killWindow(timing, 'hang').latest + SLACK_SECONDS;
  if (probe === 'startup') return age > budget + replica.pod.spec.graceSeconds ? sign : null;
  if (wasReady(replica, status)) return sign;
  // Refusals are what an app that is still starting looks like, and so is a short wait after its startup probe.
  const answers = totalOf(failures.filter(({ signal }) => signal.kind !== 'refused')) >= timing.failureThreshold;
  const startupFailedAt = Math.max(status.startedAt, lastOf(failuresOf(replica, 'startup')));
  const waited = secondsBetween(startupFailedAt, now);
  return waited > (answers ? budget : budget + START_ALLOWANCE_SECONDS) ? sign : null;
}

/** Whether this instance has been ready: the pod's readiness changed well after the instance began. */
export function wasReady({ pod }: Replica, { startedAt }: ContainerStatus): boolean {
  return (
    startedAt !== null && pod.readyChangedAt !== null && secondsBetween(startedAt, pod.readyChangedAt) > SLACK_SECONDS
  );
}

/** Whether a probe of the running instance passed at some point before or between its failures. */
export function passedBetweenFailures(replica: Replica, probe: ProbeType, timing: Timing, startedAt: number): boolean {
  const failures = countedFailuresOf(replica, probe).filter(({ firstAt }) => firstAt >= startedAt);
  const attempts = secondsBetween(firstOf(failures), lastOf(failures)) / attemptSpacing(timing, 'hang');
  return attempts > totalOf(failures) * 1.5 + 1;
}

/** The latest that a probe's first attempt can have ended, in seconds from the instance's start. */
function firstAttemptBy(replica: Replica, timing: Timing, startedAt: number): number {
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
  // Throttling may have cut the failures short, so their number in an average start is a second opinion.
  const average = timing.initialDelaySeconds + (totalOf(failures) / ((replica.status?.restarts ?? 0) + 1)) * spacing;
  return Math.min(budget, Math.max(seen <= budget ? seen : 0, average) + 2 * spacing);
}

function flapping(replica: Replica, status: ContainerStatus, now: number): Sign | null {
  const { startedAt } = status;
  if (startedAt === null || !status.ready) return null;
  const probe = (['readiness', 'liveness'] as const).find((type) => {
    const timing = timingOf(replica.spec.probes[type]);
    const failures = countedFailuresOf(replica, type).filter(({ lastAt }) => lastAt > startedAt);
    if (!timing || totalOf(failures) < timing.failureThreshold) return false;
    if (type === 'liveness')
      return now - lastOf(failures) < RECENT_MS && passedBetweenFailures(replica, type, timing, startedAt);

    const readyAt = replica.pod.readyChangedAt ?? 0;
    if (now - readyAt > RECENT_MS || firstOf(failures) > readyAt) return false;
    // Failures from the first attempt until it became ready are only its start.
    const passedFirst = secondsBetween(startedAt, firstOf(failures)) > firstAttemptBy(replica, timing, startedAt);
    return passedFirst || passedBetweenFailures(replica, type, timing, startedAt);
  });
  return probe ? { trouble: 'flapping', probe, ending: null } : null;
}

function unchecked(replica: Replica, { startedAt }: ContainerStatus, now: number): Sign | null {
  if (startedAt === null) return null;
  const probe = PROBE_TYPES.find((type) => {
    const errors = failuresOf(replica, type).filter(
      ({ signal, lastAt }) => signal.result === 'errored' && lastAt > startedAt && now - lastAt < 2 * RECENT_MS,
    );
    // The runtime fails an odd exec of its own accord; a missing command or port name never mends itself.
    const lasting = errors.some(({ signal }) => signal.kind === 'exec-missing' || signal.kind === 'other');
    return lasting || totalOf(errors) >= 3;
  });
  return probe ? { trouble: 'unchecked', probe, ending: null } : null;
}

/** Every sign of trouble in one replica, worst first. */
export function symptomsOf(replica: Replica, now: number): Symptom[] {
  const { pod, status } = replica;
  if (!isActive(pod)) return [];
  if (pod.blocked && !status?.startedAt) {
    const stuck = secondsBetween(pod.createdAt, now) > START_ALLOWANCE_SECONDS;
    return stuck ? [{ replica, trouble: 'unready', probe: null, ending: null }] : [];
  }
  if (!status) return [];
  return [restarting, unready, flapping, unchecked].flatMap((look) => {
    const sign = look(replica, status, now);
    return sign ? { replica, ...sign } : [];
  });
}
