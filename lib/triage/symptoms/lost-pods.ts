import { isActive } from '../../model/kubernetes/records';
import type { Replica, WorkloadContainer } from '../../model/kubernetes/workload';
import { endingOf } from './ending';
import { eventsOf, RECENT_MS } from './events';
import { ofNode } from './blocked-pods';
import { lineOf, obstacle, representsPod, START_ALLOWANCE_SECONDS, type Obstacle } from './obstacle';
import type { ObservationContext } from './observation-context';
import type { Symptom } from './symptom';

// Pods that will not run again: evicted, stranded on a lost node, or failed with no restart.

/** A pod that failed for good, and that nothing replaces, is reported for this long. */
const FAILED_POD_MS = 60 * 60_000;
const OVERDUE_DELETION_MS = 5 * 60_000;
/** Evicted pods pile up by the thousand, and the newest say all there is to say. */
const MAX_LOST = 20;
const REJECTED = /^(?:OutOf|NodeAffinity|NodePorts|UnexpectedAdmissionError)/;

export function isShutdown(reason: string): boolean {
  return ['Terminated', 'Shutdown', 'NodeShutdown'].includes(reason);
}

function hasAllReplicas({ workload, replicas }: WorkloadContainer): boolean {
  const ready = replicas.filter(({ pod }) => isActive(pod) && pod.ready).length;
  return ready >= (workload.record?.rollout.replicas ?? 1);
}

/** A pod that does not go away matters only while its workload is short of it. */
function ofDeletion(
  container: WorkloadContainer,
  replica: Replica,
  { now, node }: ObservationContext,
): Obstacle | null {
  const { pod } = replica;
  if (pod.phase !== 'Running' || hasAllReplicas(container)) return null;
  const unreplaced =
    container.replicas.filter((other) => isActive(other.pod)).length <
    (container.workload.record?.rollout.replicas ?? 0);
  const stuck =
    unreplaced &&
    pod.deleteBy &&
    now - pod.deleteBy > OVERDUE_DELETION_MS &&
    obstacle('unexplained', 'Terminating', pod.deleteBy);
  return ofNode(replica, node?.(pod.node ?? ''), now) ?? (stuck || null);
}

function ofFailure(replica: Replica): Obstacle | null {
  const { pod, status } = replica;
  if (!pod.problem) return null;
  const { reason, message, at } = pod.problem;
  const since = at ?? eventsOf(replica, reason).at(-1)?.lastAt ?? status?.termination?.finishedAt ?? pod.createdAt;
  const stage = reason === 'DeadlineExceeded' ? 'unexplained' : REJECTED.test(reason) ? 'scheduling' : 'eviction';
  return obstacle(stage, reason, since, lineOf(message));
}

function symptomOf(container: WorkloadContainer, replica: Replica, around: ObservationContext): Symptom | null {
  const { pod, spec, status } = replica;
  const held = (found: Obstacle | null): Symptom | null =>
    found && representsPod(pod.spec, spec.name) ? { replica, trouble: 'unready', probe: null, obstacle: found } : null;
  if (pod.deleting) return held(ofDeletion(container, replica, around));

  const replaced = typeof container.workload.record?.rollout.replicas === 'number';
  // Only the newest pod of a Job counts, and none once the next has run.
  const newer = container.replicas.slice(0, container.replicas.indexOf(replica));
  const superseded = newer.some((other) => other.pod.phase !== 'Pending');
  const loss = ofFailure(replica);
  if (loss) {
    // Nodes come and go, and a successor that does not come up has a symptom of its own.
    const stands = replaced ? !isShutdown(loss.reason) : !superseded;
    return stands && around.now - loss.since < (replaced ? RECENT_MS : FAILED_POD_MS) ? held(loss) : null;
  }
  // A sidecar is stopped because the others have ended.
  const termination = spec.role !== 'sidecar' && !superseded && status?.termination;
  if (!termination || termination.exitCode === 0 || around.now - (termination.finishedAt ?? 0) >= FAILED_POD_MS)
    return null;
  const ending = endingOf(replica, termination);
  return { replica, trouble: 'unready', probe: ending.by === 'liveness' ? ending.by : null, ending };
}

export function lostPods(container: WorkloadContainer, around: ObservationContext): Symptom[] {
  const lost = container.replicas.filter(({ pod }) => pod.deleting || pod.phase === 'Failed').slice(0, MAX_LOST);
  return lost.flatMap((replica) => symptomOf(container, replica, around) ?? []);
}

/** Not where it was itself the successor of a pod that was lost the same way, since its own is then likely next. */
export function isReplaced(container: WorkloadContainer, { pod }: Replica): boolean {
  const lostAgain = container.replicas.some(({ pod: other, status }) => {
    const endedAt = other.problem?.at ?? status?.termination?.finishedAt;
    const sameWay = other !== pod && other.phase === 'Failed' && other.problem?.reason === pod.problem?.reason;
    return sameWay && endedAt && Math.abs(pod.createdAt - endedAt) < START_ALLOWANCE_SECONDS * 1000;
  });
  return container.workload.record !== null && hasAllReplicas(container) && !lostAgain;
}
