import type { OperatorRole } from '../model/kubernetes/destination';
import { ACTION_WORDS } from '../model/api/action-words';
import { countOf, sumOf } from '../model/text/format';
import { isActive, type Rollout } from '../model/kubernetes/records';
import type { WorkloadContainer } from '../model/kubernetes/workload';

function thePods(count: number, noun = 'pod'): string {
  return count === 1 ? `the 1 ${noun}` : `all ${countOf(count, noun)}`;
}

/** How many pods a changed template replaces without anyone's help. */
export function podsReplaced({ mode, replicas, partition }: Rollout): number {
  const automatic = mode === 'rolling' || mode === 'ordered' || mode === 'recreate';
  return automatic ? Math.max(0, (replicas ?? 0) - partition) : 0;
}

function describeReplacement(rollout: Rollout, next: string): string {
  const { mode, replicas, readyReplicas, partition, manner } = rollout;
  if (mode === 'new-pods-only' || replicas === null) return `Replaces no pod: only future Jobs get ${next}.`;
  if (replicas === 0) return 'Replaces no pod, as there are none.';
  if (mode === 'paused') return 'Replaces no pod until the paused rollout is resumed.';
  if (mode === 'on-delete') return `Replaces no pod: each gets ${next} only when it is deleted.`;
  if (mode === 'recreate') return `Stops ${thePods(replicas)}, then starts new ones.`;

  const which = partition
    ? `${podsReplaced(rollout)} of ${countOf(replicas, 'pod')} (ordinals from ${partition} up)`
    : thePods(replicas);
  if (mode === 'ordered' && readyReplicas < replicas) {
    return `Replaces ${which}, but only once every pod is ready: an unready pod has to be deleted to get ${next}.`;
  }
  return `Replaces ${which} ${manner ?? 'in a rolling update'}.`;
}

/** What a change to the template replaces, in a sentence or two. */
export function describeRolloutImpact(rollout: Rollout, { next } = ACTION_WORDS.probes): string {
  return [describeReplacement(rollout, next), !rollout.holdEndsWithUpdate && rollout.hold].filter(Boolean).join(' ');
}

/** How many pods these containers have, or are meant to have. */
export function podCountOf(containers: WorkloadContainer[]): number {
  return sumOf(
    containers.map(
      ({ workload, replicas }) =>
        workload.record?.rollout.replicas ?? replicas.filter(({ pod }) => isActive(pod)).length,
    ),
  );
}

/** What a change to an operator's resource restarts, given every container that it reaches. */
export function describeOperatorImpact({ name, noun, caveat }: OperatorRole, reached: WorkloadContainer[]): string {
  const count = podCountOf(reached);
  const sentence =
    count === 0
      ? `Restarts no ${noun}, as there are none.`
      : `Restarts ${thePods(count, noun)}, once ${name} reconciles.`;
  return [sentence, caveat].filter(Boolean).join(' ');
}
