import type { Replica } from '../../model/kubernetes/workload';
import { wasReady } from './attempts';
import { lifetimeOf } from './ending';
import { eventsOf, firstOf, firstStartOf, RECENT_MS, secondsBetween } from './events';
import type { Failure } from './failure';
import type { PodPast } from './observation-context';
import { START_ALLOWANCE_SECONDS } from './obstacle';
import type { Symptom } from './symptom';

/** Events and restart counts go on from an earlier loop. A life much longer than the others lies between the two. */
function calmUntil({ pod }: Replica, endedAt: number, lifetime: number, endings: number, past?: PodPast): number {
  const longerThan = (usual: number): number => Math.max(RECENT_MS / 1000, 2 * usual);
  if (lifetime > longerThan(secondsBetween(pod.createdAt, endedAt) / endings)) return endedAt;
  return past?.longLifeEnded(pod.ref.uid, longerThan(lifetime)) ?? pod.createdAt;
}

/** When a symptom began, as nearly as events and restarts tell. */
export function onsetOf({ replica, trouble, obstacle }: Symptom, failure?: Failure, past?: PodPast): number {
  if (obstacle) return obstacle.since;
  const { status, pod } = replica;
  const firstFailure = firstOf(failure?.events ?? []);
  const { termination, restarts = 0, state } = status ?? {};
  if (trouble === 'restarting' && termination?.finishedAt) {
    // A loop has run for at least as many lifetimes as it has restarts.
    const earlierEndings = Math.max(0, restarts - Number(state === 'running'));
    const lifetime = lifetimeOf(termination) ?? 0;
    const byRestarts = termination.finishedAt - earlierEndings * lifetime * 1000;
    const dated = Math.max(
      Math.min(firstFailure, firstOf(eventsOf(replica, 'BackOff')), byRestarts),
      earlierEndings > 0 ? calmUntil(replica, termination.finishedAt, lifetime, earlierEndings + 1, past) : 0,
    );
    // A pod that is unready has been so since its readiness last changed, however often it has restarted.
    return Math.max(pod.createdAt, Math.min(dated, (!pod.ready && pod.readyChangedAt) || Infinity));
  }
  if (trouble === 'unready' && status && wasReady(replica, status)) return pod.readyChangedAt ?? firstFailure;
  return firstFailure < Infinity ? firstFailure : (pod.readyChangedAt ?? pod.createdAt);
}

/** For how long the pod had run before that. */
export function secondsHealthyBefore({ replica }: Symptom, onset: number): number {
  return secondsBetween(firstStartOf(replica) ?? replica.pod.createdAt + START_ALLOWANCE_SECONDS * 1000, onset);
}
