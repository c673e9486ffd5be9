import { groupBy } from '../../model/collections/some';
import type { EventRecord } from '../../model/kubernetes/records';
import { revisionsOf, type Revision } from '../../model/kubernetes/revisions';
import type { Workload } from '../../model/kubernetes/workload';
import { PROBE_TYPES, timingOf } from '../../model/probe/probe';
import { eventsOf, firstOf, lastOf, RECENT_MS, totalOf } from './events';
import { MIN_PROBE_FAILURES } from './revision-health';

// Once a revision's pods are gone, only their events say how they were. A ReplicaSet's status keeps nothing, and a
// Deployment's conditions are overwritten by the new pods.

const EVENT_LIFETIME_MS = 60 * 60_000;
/** The kubelet writes this many events of a pod as they happen, and then only one in five minutes. */
const EVENT_BURST = 25;
const MIN_QUIET_SECONDS = 30;

/** A StatefulSet's or DaemonSet's pods are named alike in all revisions, so only their dates tell whose they were. */
function ranDuring(workload: Workload, { createdAt, sequence }: Revision, events: EventRecord[]): boolean {
  const next = revisionsOf(workload)
    .filter((other) => other.createdAt >= createdAt && other.sequence !== sequence)
    .sort((a, b) => a.createdAt - b.createdAt)[0];
  const { mode, partition } = workload.record?.rollout ?? {};
  // A revision that was returned to keeps its first date, and one that is held back may have had no pod.
  if (next?.sequence !== sequence + 1 || mode === 'on-delete' || partition) return false;
  // Where this event has expired, the pod is at least that much older than the rollout.
  const bornAt = eventsOf({ events }, 'Scheduled')[0]?.firstAt ?? next.createdAt - EVENT_LIFETIME_MS;
  return bornAt >= createdAt && bornAt < next.createdAt && lastOf(events) > next.createdAt - RECENT_MS;
}

/** How long its probes need to report a pod that fails them from the start. */
function quietMsOf({ template }: Revision): number {
  const timings = template.containers.flatMap(({ probes }) =>
    PROBE_TYPES.flatMap((type) => timingOf(probes[type]) ?? []),
  );
  const seconds = timings.map(
    ({ initialDelaySeconds, periodSeconds, timeoutSeconds }) =>
      initialDelaySeconds + (MIN_PROBE_FAILURES + 1) * Math.max(periodSeconds, timeoutSeconds),
  );
  return Math.max(MIN_QUIET_SECONDS, ...seconds) * 1000;
}

function showsRestart({ reason, signal, count }: EventRecord): boolean {
  return reason === 'BackOff' || signal?.type === 'kill' || (signal?.type === 'start' && count > 1);
}

/** When the kubelet stopped the pod, if all its containers had been running without a failure until then. */
function healthyUntil(revision: Revision, events: EventRecord[]): number | null {
  const stops = eventsOf({ events }, 'Killing');
  const hadRun = revision.template.containers.every(({ name }) => stops.some(({ container }) => container === name));
  if (!hadRun || events.some(showsRestart)) return null;
  const stoppedAt = firstOf(stops);
  const quietMs = Math.max(quietMsOf(revision), totalOf(events) < EVENT_BURST ? 0 : RECENT_MS);
  const startsAndFailures = events.filter(({ signal, count, firstAt }) =>
    signal?.type === 'failure'
      ? signal.result !== 'warning' && count >= MIN_PROBE_FAILURES && firstAt < stoppedAt
      : signal?.type === 'start',
  );
  return stoppedAt - lastOf(startsAndFailures) >= quietMs ? stoppedAt : null;
}

/** When the last of the revision's deleted pods was stopped. Null unless their events show that all were healthy. */
export function stoppedHealthyAt(workload: Workload, revision: Revision, now: number): number | null {
  const { kind, namespace, name } = revision.ref;
  const stops = groupBy(workload.deletedPodEvents, ({ subjectUid }) => subjectUid)
    .filter((events) =>
      kind === 'ReplicaSet' ? events[0].creator === `${namespace}/${name}` : ranDuring(workload, revision, events),
    )
    .map((events) => healthyUntil(revision, events));
  if (stops.length === 0 || !stops.every((at) => at !== null)) return null;
  const last = Math.max(...stops);
  // The event of a failure expires before that of the stop, and would leave a failing pod looking healthy.
  return now - last < EVENT_LIFETIME_MS - RECENT_MS ? last : null;
}
