import { isActive } from '../../model/kubernetes/records';
import type { WorkloadContainer } from '../../model/kubernetes/workload';
import { RECENT_MS, secondsBetween } from './events';
import { lineOf, obstacle, representsPod, START_ALLOWANCE_SECONDS, withEvents, type Obstacle } from './obstacle';

/** For a workload whose controller is refused the pods that it wants. */
export function admissionObstacleOf({ workload, spec, replicas }: WorkloadContainer, now: number): Obstacle | null {
  const { record, events, podSpec } = workload;
  const last = events.at(-1);
  if (!record || !(last ?? record.rollout.refusal) || !representsPod(podSpec, spec.name)) return null;
  const { refusal, replicas: wanted } = record.rollout;
  const current = replicas.filter(({ pod, outdated }) => isActive(pod) && !outdated);
  const newestPodAt = Math.max(0, ...replicas.map(({ pod }) => pod.createdAt));
  const lacksPods = wanted === null ? now - (last?.lastAt ?? 0) < 2 * RECENT_MS : current.length < wanted;
  if (!lacksPods || (!refusal && (last?.lastAt ?? 0) < newestPodAt + (wanted === null ? 1 : 0))) return null;
  // A rollout at the edge of a quota is refused each pod until an old one has gone.
  if (secondsBetween(newestPodAt, now) < START_ALLOWANCE_SECONDS) return null;
  const found = obstacle(
    'admission',
    'FailedCreate',
    last?.firstAt ?? Math.max(newestPodAt, record.createdAt),
    lineOf(refusal),
  );
  return refusal ? found : withEvents(found, events);
}
