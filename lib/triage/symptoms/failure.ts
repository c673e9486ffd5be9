import { handlerTypeOf, portOf, timingOf, type Probe, type ProbeType, type Timing } from '../../model/probe/probe';
import { groupBy } from '../../model/collections/some';
import type { Trouble } from '../../model/api/verdict';
import type { Replica, WorkloadContainer } from '../../model/kubernetes/workload';
import { responseOf, type ProbeResponse } from './probe-response';
import { courseOf, type Course } from './course';
import { failuresOf, lastOf, RECENT_MS, totalOf, type FailureEvent } from './events';
import type { ObservationContext } from './observation-context';
import type { Symptom } from './symptom';

/** The way in which one probe of one pod mostly fails. */
export interface Failure {
  replica: Replica;
  trouble: Trouble;
  probe: ProbeType;
  /** The probe as it was written, whatever a mesh made of it. */
  settings: Probe;
  timing: Timing;
  port: number | null;
  response: ProbeResponse;
  /** The newest event with that response. */
  latest: FailureEvent;
  /** All with that response. */
  events: FailureEvent[];
  course: Course;
  /** Many of its attempts were refused as well, as those of a starting app are. */
  oftenRefused: boolean;
}

/** A probe's latest failures, in groups of one response: the commonest first, and the newest first in each. */
export function failureGroups(replica: Replica, probe: ProbeType): FailureEvent[][] {
  const all = failuresOf(replica, probe);
  const failed = all.filter(({ signal }) => signal.result !== 'warning');
  const counted = failed.length > 0 ? failed : all;
  const since = lastOf(counted) - RECENT_MS;
  const latest = counted.filter(({ lastAt }) => lastAt >= since).sort((a, b) => b.lastAt - a.lastAt);
  return groupBy(latest, (event) => responseOf(replica, event).kind).sort((a, b) => totalOf(b) - totalOf(a));
}

/** Every start begins with refusals, so a response that follows them says more, however many they are. */
function mostInformative(
  replica: Replica,
  groups: FailureEvent[][],
  { failureThreshold }: Timing,
): FailureEvent[] | undefined {
  const kindOf = ([event]: FailureEvent[] = []): string | undefined => event && responseOf(replica, event).kind;
  const [commonest = [], next = []] = groups;
  const follows = totalOf(next) >= Math.min(failureThreshold, 3) && lastOf(next) >= lastOf(commonest);
  if (kindOf(commonest) === 'refused' && follows && kindOf(next) !== 'closed') return next;
  return groups.find((group) => kindOf(group) === 'loading' && 3 * totalOf(group) >= totalOf(commonest)) ?? groups[0];
}

export function settingsOf({ spec }: WorkloadContainer, replica: Replica, probe: ProbeType): Probe {
  const running = replica.spec.probes[probe] ?? {};
  return handlerTypeOf(running) ? running : { ...spec.probes[probe], ...running };
}

/** Null for a symptom that no probe accounts for, and where its events are lost. */
export function failureOf(
  container: WorkloadContainer,
  symptom: Symptom,
  { now, metrics }: ObservationContext,
): Failure | null {
  const { replica, probe, trouble } = symptom;
  const settings = probe && settingsOf(container, replica, probe);
  const timing = timingOf(settings);
  if (!probe || !settings || !timing) return null;
  const port = portOf(settings, replica.spec.ports);
  const own = failureGroups(replica, probe);
  // A busy readiness probe uses up the pod's share of events. On one port, it meets what the other probe does.
  const alike = own.length === 0 && port === portOf(settingsOf(container, replica, 'readiness'), replica.spec.ports);
  const groups = alike ? failureGroups(replica, 'readiness') : own;
  const events = mostInformative(replica, groups, timing);
  const latest = events?.[0];
  if (!latest) return null;
  const response = responseOf(replica, latest);
  const refusals = groups.flat().filter((event) => responseOf(replica, event).kind === 'refused');
  return {
    replica,
    trouble,
    probe,
    settings,
    timing,
    port: port ?? response.output?.port ?? null,
    response,
    latest,
    events,
    course: courseOf(symptom, now, metrics?.(replica.pod.ref.uid)?.probes[probe]),
    oftenRefused: 3 * totalOf(refusals) >= totalOf(groups.flat()),
  };
}

export function neverPassed({ course }: Failure): boolean {
  return course.pattern === 'from-the-start' || course.pattern === 'unclear';
}

export function isLivenessKill({ probe, trouble }: Failure): boolean {
  return probe === 'liveness' && trouble === 'restarting';
}
