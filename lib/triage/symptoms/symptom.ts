import { portOf, PROBE_TYPES, timingOf, type ProbeType } from '../../model/probe/probe';
import { isActive, type ContainerStatus, type NodeRecord } from '../../model/kubernetes/records';
import { killWindow } from '../../model/probe/timing';
import type { Ending, Trouble } from '../../model/api/verdict';
import type { Replica } from '../../model/kubernetes/workload';
import { responseOf, isOfStarting } from './probe-response';
import { firstAttemptBy, passedBetweenFailures, wasReady } from './attempts';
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
  type FailureEvent,
} from './events';
import { obstacleOf } from './blocked-pods';
import { START_ALLOWANCE_SECONDS, type Obstacle } from './obstacle';

/** What is wrong with one container in one pod. */
export interface Symptom {
  replica: Replica;
  trouble: Trouble;
  /** The probe that acts, or fails to. */
  probe: ProbeType | null;
  /** Set while it is restarting, if its last termination is known. */
  ending?: Ending;
  /** Set where it is not the container that fails, but its pod that cannot run. */
  obstacle?: Obstacle;
}

type Sign = Omit<Symptom, 'replica'>;

/** A loop is over once the container has outlived its former lifetime twice, or this long. */
const MAX_LOOP_MS = 60 * 60_000;
/** A readiness probe that fails this share of its attempts flaps, even if never enough in a row. */
const FLAPPING = { share: 0.1, failures: 10 };

/** For where the last state is lost or says nothing: the probe that events show to have killed it before. */
function usualKiller(replica: Replica): ProbeType | null {
  const killer = (['liveness', 'startup'] as const).find((type) => {
    const killed = killsOf(replica).some(({ signal }) => signal.probe === type);
    // An app that dies by itself refuses connections too.
    return killed || countedFailuresOf(replica, type).some(({ signal }) => signal.kind !== 'refused');
  });
  return killer ?? null;
}

function probeBehind(replica: Replica, { by, certain }: Ending): ProbeType | null {
  if (by === 'liveness' || by === 'startup') return by;
  const ambiguous = by === 'unknown' || by === 'node' || (by === 'exit' && !certain);
  return ambiguous && killsOf(replica).length > 0 ? usualKiller(replica) : null;
}

/** The failure is reported for the container that exited. */
function followedSibling({ pod, spec }: Replica): boolean {
  return pod.statuses.some(
    ({ name, termination }) =>
      name !== spec.name && termination?.exitCode && termination.reason !== 'RestartingAllContainers',
  );
}

/** A sidecar is stopped once the other containers of a Job's pod have ended. */
function isStoppedSidecar({ pod, spec, status }: Replica): boolean {
  const hasEnded = (name: string): boolean =>
    pod.statuses.some((other) => other.name === name && other.state === 'terminated');
  const apps = pod.spec.containers.filter(({ role }) => role === 'app');
  return spec.role === 'sidecar' && status?.state === 'terminated' && apps.every(({ name }) => hasEnded(name));
}

function restarting(replica: Replica, status: ContainerStatus, now: number): Sign | null {
  const { termination, restarts, state, waitingReason } = status;
  // The last state goes when the runtime's dead container is collected.
  if (!termination)
    return waitingReason === 'CrashLoopBackOff' ? { trouble: 'restarting', probe: usualKiller(replica) } : null;
  const ending = endingOf(replica, termination);
  if (ending.by === 'update' || (ending.by === 'sibling' && followedSibling(replica))) return null;
  // One container of a Job's pod may finish while the others run on, and an init container is meant to.
  const finished = termination.exitCode === 0 && ending.by === 'exit' && state === 'terminated' && restarts === 0;
  if (finished || isStoppedSidecar(replica) || (replica.spec.role === 'init' && termination.exitCode === 0))
    return null;
  if (state === 'running') {
    const formerLifeMs = restarts > 1 ? (lifetimeOf(termination) ?? 0) * 1000 : 0;
    const quietMs = now - (status.startedAt ?? termination.finishedAt ?? 0);
    if (quietMs > Math.max(RECENT_MS, Math.min(2 * formerLifeMs, MAX_LOOP_MS))) return null;
  }
  return { trouble: 'restarting', probe: probeBehind(replica, ending), ending };
}

/** The runtime sometimes fails an exec by itself; a missing command or port name never fixes itself. */
function cannotRun(failures: FailureEvent[]): boolean {
  const errors = failures.filter(({ signal }) => signal.result === 'errored');
  return totalOf(errors) >= 3 || errors.some(({ signal }) => signal.kind === 'exec-missing' || signal.kind === 'other');
}

/** Its liveness probe shows that the app is up, and readiness calls a port that the container does not declare. */
function waitsOnStrayPort(replica: Replica, age: number): boolean {
  const { probes, ports } = replica.spec;
  const [port, timing] = [probes.readiness && portOf(probes.readiness, ports), timingOf(probes.liveness)];
  if (!port || !timing || ports.length === 0 || ports.some((declared) => declared.port === port)) return false;
  return failuresOf(replica, 'liveness').length === 0 && age > killWindow(timing, 'hang').latest;
}

function unready(replica: Replica, status: ContainerStatus, now: number): Sign | null {
  if (status.ready || status.startedAt === null) return null;

  const probe = status.started ? 'readiness' : 'startup';
  const timing = timingOf(replica.spec.probes[probe]);
  if (!timing) return null;
  const sign: Sign = { trouble: 'unready', probe };
  const failures = failuresOf(replica, probe);
  if (cannotRun(failures)) return sign;

  const age = secondsBetween(status.startedAt, now);
  const budget = killWindow(timing, 'hang').latest + SLACK_SECONDS;
  if (probe === 'startup') return age > budget + replica.pod.spec.graceSeconds ? sign : null;
  if (wasReady(replica, status)) return sign;
  // Refusals are what an app that is still starting looks like, and so is a short wait after its startup probe.
  const answers =
    totalOf(failures.filter((event) => !isOfStarting(responseOf(replica, event)))) >= timing.failureThreshold;
  const startupFailedAt = Math.max(status.startedAt, lastOf(failuresOf(replica, 'startup')));
  const waited = secondsBetween(startupFailedAt, now);
  return waited > (answers || waitsOnStrayPort(replica, age) ? budget : budget + START_ALLOWANCE_SECONDS) ? sign : null;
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

    const readyAt = replica.pod.readyChangedAt;
    const sinceReady = failures.filter(({ lastAt }) => lastAt > (readyAt ?? startedAt) + SLACK_SECONDS * 1000);
    const attempts = secondsBetween(Math.max(startedAt, firstOf(sinceReady)), now) / timing.periodSeconds;
    const often = totalOf(sinceReady) >= Math.max(FLAPPING.failures, FLAPPING.share * attempts);
    const lasting = now - lastOf(sinceReady) < RECENT_MS && passedBetweenFailures(replica, type, timing, startedAt);
    if (often && lasting) return true;
    if (readyAt === null || now - readyAt > RECENT_MS || firstOf(failures) > readyAt) return false;
    // Failures from the first attempt until it became ready are only its start.
    const passedFirst = secondsBetween(startedAt, firstOf(failures)) > firstAttemptBy(replica, timing, startedAt);
    return passedFirst || passedBetweenFailures(replica, type, timing, startedAt, readyAt);
  });
  return probe ? { trouble: 'flapping', probe } : null;
}

function unchecked(replica: Replica, { startedAt }: ContainerStatus, now: number): Sign | null {
  if (startedAt === null) return null;
  const probe = PROBE_TYPES.find((type) => {
    const recent = failuresOf(replica, type).filter(({ lastAt }) => lastAt > startedAt && now - lastAt < 2 * RECENT_MS);
    return cannotRun(recent) || recent.some(({ signal }) => signal.result === 'warning');
  });
  return probe ? { trouble: 'unchecked', probe } : null;
}

/** Every sign of trouble in one replica, worst first. */
export function symptomsOf(replica: Replica, now: number, node?: NodeRecord): Symptom[] {
  const { pod, status } = replica;
  const obstacle = obstacleOf(replica, now, node);
  if (obstacle) return [{ replica, trouble: 'unready', probe: null, obstacle }];
  if (!status || !isActive(pod)) return [];
  return [restarting, unready, flapping, unchecked].flatMap((look) => {
    const sign = look(replica, status, now);
    return sign ? { replica, ...sign } : [];
  });
}
