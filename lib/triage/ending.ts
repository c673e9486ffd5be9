import { timingOf } from '../model/probe';
import type { Termination } from '../model/records';
import { killWindow } from '../model/timing';
import type { Ending } from '../model/verdict';
import type { Replica } from '../model/workload';
import { countedFailuresOf, killsOf, secondsBetween, SLACK_SECONDS, totalOf, type KillEvent } from './events';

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

/** A kill event dated inside this instance's life. One in its very first second belongs to the instance before. */
export function killDuring(
  replica: Replica,
  { startedAt, finishedAt }: Termination,
): { event: KillEvent; at: number } | null {
  if (startedAt === null || finishedAt === null) return null;
  for (const event of killsOf(replica)) {
    const at = [event.lastAt, event.firstAt].find((time) => time > startedAt && time <= finishedAt + 1000);
    if (at !== undefined) return { event, at };
  }
  return null;
}

/** Whether the probe can have ended an instance that lived this long, going by what events there are. */
function fitsKill(replica: Replica, probe: KillingProbe, exitCode: number, lifetime: number): boolean {
  const timing = timingOf(replica.spec.probes[probe]);
  if (!timing || lifetime < killWindow(timing, 'refusal').earliest - 1) return false;
  const inWindow = lifetime <= killWindow(timing, 'hang').latest + graceOf(replica, probe) + SLACK_SECONDS;
  if (probe === 'startup' && !inWindow) return false;

  const kills = killsOf(replica).filter(({ signal }) => signal.probe === probe);
  // Some apps exit with 1 on SIGTERM, but it takes a kill event to believe that of this one.
  if (!STOP_EXITS.includes(exitCode)) return kills.length > 0 && inWindow;
  if (kills.length > 0 || totalOf(countedFailuresOf(replica, probe)) >= timing.failureThreshold) return true;
  // With no events at all, forbidden or expired, the lifetime is the only sign.
  return replica.events.length === 0 && inWindow;
}

export function endingOf(replica: Replica, termination: Termination): Ending {
  const { reason, exitCode } = termination;
  if (reason === 'OOMKilled') return { by: 'oom', certain: true };
  if (reason === 'StartError' || reason === 'ContainerCannotRun') return { by: 'start-error', certain: true };
  if (reason === 'Unknown' || reason === 'ContainerStatusUnknown') return { by: 'node', certain: false };

  const kill = killDuring(replica, termination);
  if (kill) return { by: kill.event.signal.probe, certain: true };

  const lifetime = lifetimeOf(termination);
  const probe = KILLING_PROBES.find((type) => lifetime !== null && fitsKill(replica, type, exitCode, lifetime));
  if (probe) return { by: probe, certain: false };

  if (exitCode === SIGKILL_EXIT || exitCode === SIGTERM_EXIT) return { by: 'unknown', certain: false };
  const killable = KILLING_PROBES.some((type) => replica.spec.probes[type]);
  // A probe that has killed before may have done so again while its events were held back.
  const suspect = killsOf(replica).some(({ signal }) => {
    const timing = timingOf(replica.spec.probes[signal.probe]);
    return timing && (lifetime ?? Infinity) >= killWindow(timing, 'refusal').earliest - 1;
  });
  return { by: 'exit', certain: !killable || (exitCode !== 0 && replica.events.length > 0 && !suspect) };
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
