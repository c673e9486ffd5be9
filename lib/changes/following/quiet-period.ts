import type { ContainerStep } from '../../history/stored-change';
import { timingOf, type ProbeType, type SomeProbes } from '../../model/probe/probe';
import { killWindow } from '../../model/probe/timing';
import type { Assessment } from '../../triage/assess';
import { lifetimeOf } from '../../triage/symptoms/ending';
import { countedFailuresOf, firstOf, lastOf, secondsBetween, totalOf } from '../../triage/symptoms/events';
import type { Symptom } from '../../triage/symptoms/symptom';

const MIN_QUIET_SECONDS = 60;
const CYCLES_TO_OUTLAST = 3;

/** How long the failure took to repeat: a lifetime, a period of readiness, or the mean gap between flaps. */
function cycleSeconds({ replica, trouble, probe }: Symptom): number {
  const { status, pod } = replica;
  if (trouble === 'restarting') return (status?.termination && lifetimeOf(status.termination)) ?? 0;
  const timing = probe && timingOf(replica.spec.probes[probe]);
  if (!probe || !timing || !status?.startedAt || trouble === 'unchecked') return 0;
  const failures = countedFailuresOf(replica, probe);
  const spells = Math.floor(totalOf(failures) / timing.failureThreshold);
  const gap = spells > 1 ? secondsBetween(firstOf(failures), lastOf(failures)) / (spells - 1) : 0;
  const untilFirstFailure = secondsBetween(
    status.startedAt,
    Math.min(firstOf(failures), pod.readyChangedAt ?? Infinity),
  );
  return trouble === 'flapping' && spells > 1
    ? gap
    : Math.max(gap, Number.isFinite(untilFirstFailure) ? untilFirstFailure : 0);
}

/** How long a container must stay healthy after a change for that to mean something. */
export function quietSecondsFor(
  before: Assessment | null,
  probes: SomeProbes,
  changed: ProbeType[],
  unproved?: ContainerStep,
): number {
  const inherited = !before && unproved?.causeBefore ? unproved.quietSeconds / CYCLES_TO_OUTLAST : 0;
  const cycle = Math.max(inherited, ...(before?.observation.symptoms ?? []).map(cycleSeconds));
  // A very tolerant probe would not report an old fault for a long time. So would a liveness probe that is
  // itself at fault, which unlike the others need not pass for a pod to be ready.
  const watched =
    before || inherited ? [probes.liveness, probes.readiness] : [changed.includes('liveness') ? probes.liveness : null];
  const patience = watched.map((probe) => {
    const timing = timingOf(probe ?? null);
    return timing ? killWindow(timing, 'hang').latest : 0;
  });
  return Math.ceil(Math.max(MIN_QUIET_SECONDS, CYCLES_TO_OUTLAST * cycle, cycle + Math.max(...patience)));
}
