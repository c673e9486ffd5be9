import { countOf } from '../model/format';
import { isActive, type Rollout } from '../model/records';
import type { Replica } from '../model/workload';

function ordinalOf({ pod }: Replica): number {
  return Number(/\d+$/.exec(pod.ref.name)?.[0]);
}

/** Why a changed template is not reaching its pods, and will not without help. Null while it is on its way. */
export function whyStalled(rollout: Rollout, replicas: Replica[]): string | null {
  const active = replicas.filter(({ pod }) => isActive(pod));
  const behind = active.filter(({ outdated }) => outdated);
  const blocked = active.find(({ outdated, pod }) => !outdated && pod.blocked)?.pod;
  if (blocked) return `The new pod ${blocked.ref.name} cannot start: ${blocked.blocked}.`;
  if (behind.length === 0 || replicas.some(({ pod }) => pod.deleting)) return null;

  const pods = countOf(behind.length, 'pod');
  if (rollout.mode === 'paused') return `The rollout is paused, with ${pods} on the old probe. Resume it to go on.`;
  if (rollout.mode === 'on-delete') return `Pods get the new probe only when they are deleted: ${pods} to go.`;
  if (behind.every((replica) => ordinalOf(replica) < rollout.partition)) {
    return `The partition of ${rollout.partition} keeps ${pods} on the old probe. Lower it to go on.`;
  }
  const stuck = rollout.mode === 'ordered' ? behind.find(({ pod }) => !pod.ready)?.pod : undefined;
  return stuck
    ? `A StatefulSet replaces no pod while one is unready. Delete ${stuck.ref.name}, and it comes back with the new probe.`
    : null;
}
