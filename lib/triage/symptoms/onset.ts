import { wasReady } from './attempts';
import { lifetimeOf } from './ending';
import { eventsOf, firstOf, firstStartOf, secondsBetween } from './events';
import type { Failure } from './failure';
import { START_ALLOWANCE_SECONDS } from './obstacle';
import type { Symptom } from './symptom';

/** When a symptom began, as nearly as events and restarts tell. */
export function onsetOf({ replica, trouble, obstacle }: Symptom, failure?: Failure): number {
  if (obstacle) return obstacle.since;
  const { status, pod } = replica;
  const firstFailure = firstOf(failure?.events ?? []);
  const { termination, restarts = 0, state } = status ?? {};
  if (trouble === 'restarting' && termination?.finishedAt) {
    // A loop has run for at least as many lifetimes as it has restarts.
    const earlierEndings = Math.max(0, restarts - Number(state === 'running'));
    const byRestarts = termination.finishedAt - earlierEndings * (lifetimeOf(termination) ?? 0) * 1000;
    const dated = Math.min(firstFailure, firstOf(eventsOf(replica, 'BackOff')), byRestarts);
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
