import { isActive, type ContainerStatus, type PodRecord } from '../../model/kubernetes/records';
import type { Revision } from '../../model/kubernetes/revisions';
import type { Workload, WorkloadPod } from '../../model/kubernetes/workload';
import { lifetimeOf } from './ending';
import { RECENT_MS, secondsBetween, SLACK_SECONDS } from './events';

/** How long a container must run after a restart: twice its last lifetime, within these bounds. */
const QUIET_SECONDS = { least: 120, most: 3600 };
const MAX_START_SECONDS = 300;
/** One probe failure in a ready pod is common, and is no trouble yet. */
export const MIN_PROBE_FAILURES = 3;

/** One look at the pods of a revision. */
export type RevisionLook = { healthy: true; pods: number; readySince: number } | { healthy: false };

function endedRecently({ spec }: PodRecord, { name, termination }: ContainerStatus, now: number): boolean {
  if (!termination?.finishedAt) return false;
  if (termination.exitCode === 0 && spec.initContainers?.some((init) => init.name === name)) return false;
  const quiet = Math.min(Math.max(2 * (lifetimeOf(termination) ?? 0), QUIET_SECONDS.least), QUIET_SECONDS.most);
  return secondsBetween(termination.finishedAt, now) < quiet;
}

function isFailing({ record: pod, events }: WorkloadPod, now: number): boolean {
  if (pod.statuses.some((status) => endedRecently(pod, status, now))) return true;
  const changedAt = pod.readyChangedAt ?? pod.createdAt;
  if (pod.ready) {
    const after = Math.max(changedAt + SLACK_SECONDS * 1000, now - RECENT_MS);
    return events.some(
      ({ signal, count, lastAt }) =>
        signal?.type === 'failure' && signal.result !== 'warning' && count >= MIN_PROBE_FAILURES && lastAt > after,
    );
  }
  const startedAt = Math.max(pod.createdAt, ...pod.statuses.map((status) => status.startedAt ?? 0));
  const wasReady =
    pod.statuses.some(({ state }) => state === 'running') && secondsBetween(startedAt, changedAt) > SLACK_SECONDS;
  return wasReady || secondsBetween(pod.createdAt, now) > MAX_START_SECONDS;
}

/** Of whole pods, and by their majority, since a fleet always has a broken node. Null with no pod that has started. */
export function lookAt({ pods }: Workload, { template }: Revision, now: number): RevisionLook | null {
  const own = pods.filter((pod) => pod.template === template && isActive(pod.record));
  const others = own.filter((pod) => !isFailing(pod, now));
  const healthy = others.filter(({ record }) => record.ready);
  const failing = own.length - others.length;
  if (healthy.length <= failing) return failing > 0 ? { healthy: false } : null;
  const readySince = healthy.reduce((first, { record }) => Math.min(first, record.readyChangedAt ?? now), now);
  return { healthy: true, pods: healthy.length, readySince };
}
