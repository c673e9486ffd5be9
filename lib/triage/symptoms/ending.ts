import { timingOf } from '../../model/probe/probe';
import type { EventRecord, Termination } from '../../model/kubernetes/records';
import { killWindow } from '../../model/probe/timing';
import type { Ending } from '../../model/api/verdict';
import type { Replica } from '../../model/kubernetes/workload';
import { countedFailuresOf, eventsOf, killsOf, secondsBetween, SLACK_SECONDS, totalOf, type KillEvent } from './events';

export const SIGKILL_EXIT = 137;
const SIGTERM_EXIT = 143;
/** An app that handles SIGTERM exits with 0, and looks as if it had finished its work. */
const STOP_EXITS = [0, SIGKILL_EXIT, SIGTERM_EXIT];

const KILLING_PROBES = ['startup', 'liveness'] as const;
type KillingProbe = (typeof KILLING_PROBES)[number];

export function lifetimeOf({ startedAt, finishedAt }: Termination): number | null {
  return startedAt !== null && finishedAt !== null ? secondsBetween(startedAt, finishedAt) : null;
}

export function graceOf({ spec, pod }: Replica, probe: KillingProbe): number {
  const own = spec.probes[probe]?.terminationGracePeriodSeconds;
  return typeof own === 'number' ? own : pod.spec.graceSeconds;
}

/** When one of the events occurred inside this instance's life. Its very first second belongs to the instance before. */
function during<Event extends EventRecord>(
  events: Event[],
  { startedAt, finishedAt }: Termination,
): { event: Event; at: number } | null {
  if (startedAt === null || finishedAt === null) return null;
  for (const event of events) {
    const at = [event.lastAt, event.firstAt].find((time) => time > startedAt && time <= finishedAt + 1000);
    if (at !== undefined) return { event, at };
  }
  return null;
}

export function killDuring(replica: Replica, termination: Termination): { event: KillEvent; at: number } | null {
  return during(killsOf(replica), termination);
}

/** Events are held back in a long loop, so what has ended most instances is taken to have ended the last one too. */
function accountsForMost({ status }: Replica, events: EventRecord[]): boolean {
  return events.length > 0 && 2 * totalOf(events) >= (status?.restarts ?? 0);
}

/** The kubelet's reasons, other than a probe, to stop a container. */
function stoppedByKubelet(replica: Replica, termination: Termination): Ending | null {
  const { startedAt, finishedAt, exitCode } = termination;
  const updates = eventsOf(replica, 'Killing').filter(({ message }) =>
    /definition changed|resize requires/.test(message),
  );
  if (during(updates, termination)) return { by: 'update', certain: true };

  const hooks = eventsOf(replica, 'FailedPostStartHook');
  const hookFailed = replica.status?.waitingReason === 'PostStartHookError';
  if (hookFailed || hooks.some(({ lastAt }) => lastAt >= (startedAt ?? Infinity) && lastAt <= (finishedAt ?? 0)))
    return { by: 'hook', certain: true };
  if (accountsForMost(replica, hooks)) return { by: 'hook', certain: false };

  const changes = eventsOf(replica, 'SandboxChanged');
  const justThen = changes.some(({ lastAt }) => Math.abs(secondsBetween(finishedAt ?? 0, lastAt)) <= SLACK_SECONDS);
  const often = totalOf(changes) > 1 && accountsForMost(replica, changes) && STOP_EXITS.includes(exitCode);
  return justThen || often ? { by: 'sandbox', certain: justThen } : null;
}

/** Whether the probe can have ended an instance that lived this long, going by what events there are. */
function fitsKill(replica: Replica, probe: KillingProbe, exitCode: number, lifetime: number): boolean {
  const timing = timingOf(replica.spec.probes[probe]);
  if (!timing || lifetime < killWindow(timing, 'refusal').earliest - 1) return false;
  const inWindow = lifetime <= killWindow(timing, 'hang').latest + graceOf(replica, probe) + SLACK_SECONDS;
  if (probe === 'startup' && !inWindow) return false;

  const kills = killsOf(replica).filter(({ signal }) => signal.probe === probe);
  // Some apps exit with 1 or 2 on SIGTERM, but it takes kill events to believe that of this one.
  if (!STOP_EXITS.includes(exitCode)) return kills.length > 0 && (inWindow || accountsForMost(replica, kills));
  if (kills.length > 0 || totalOf(countedFailuresOf(replica, probe)) >= timing.failureThreshold) return true;
  // This probe's events may be forbidden, expired, or crowded out by those of the readiness probe.
  const crowdedOut = probe === 'liveness' && exitCode !== 0 && countedFailuresOf(replica, 'readiness').length > 0;
  return inWindow && (replica.events.length === 0 || crowdedOut);
}

export function endingOf(replica: Replica, termination: Termination): Ending {
  const { reason, exitCode } = termination;
  if (reason === 'OOMKilled') return { by: 'oom', certain: true };
  if (reason === 'StartError' || reason === 'ContainerCannotRun') return { by: 'start-error', certain: true };
  if (reason === 'RestartingAllContainers') return { by: 'sibling', certain: true };
  if (reason === 'Unknown' || reason === 'ContainerStatusUnknown') return { by: 'node', certain: false };

  const kill = killDuring(replica, termination);
  if (kill) return { by: kill.event.signal.probe, certain: true };
  const stopped = stoppedByKubelet(replica, termination);
  if (stopped) return stopped;

  const lifetime = lifetimeOf(termination);
  const probe = KILLING_PROBES.find((type) => lifetime !== null && fitsKill(replica, type, exitCode, lifetime));
  if (probe) return { by: probe, certain: false };

  if (exitCode === SIGKILL_EXIT || exitCode === SIGTERM_EXIT) return { by: 'unknown', certain: false };
  const canKill = (type: KillingProbe): boolean => {
    const timing = timingOf(replica.spec.probes[type]);
    return timing !== null && (lifetime ?? Infinity) >= killWindow(timing, 'refusal').earliest - 1;
  };
  // A probe that has killed before may have done so again while its events were held back.
  const suspect = killsOf(replica).some(({ signal }) => canKill(signal.probe));
  const accounted = exitCode !== 0 && replica.events.length > 0 && !suspect;
  return { by: 'exit', certain: accounted || !KILLING_PROBES.some(canKill) };
}

/**
 * The kubelet carries a run of failures over into the next instance. So a kill that comes sooner than the threshold
 * allows finishes the count of an instance that died by itself.
 */
export function killedOnCarriedFailures(replica: Replica, termination: Termination): boolean {
  const kill = killDuring(replica, termination);
  const timing = kill && timingOf(replica.spec.probes[kill.event.signal.probe]);
  if (!kill || !timing || termination.startedAt === null) return false;
  return secondsBetween(termination.startedAt, kill.at) < killWindow(timing, 'refusal').earliest - SLACK_SECONDS;
}
