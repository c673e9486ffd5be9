import type { ActionWords } from '../../model/api/action-words';
import type { Unblock } from '../../model/api/change';
import { countOf } from '../../model/text/format';
import { isActive, type PodRecord, type Rollout } from '../../model/kubernetes/records';
import type { Replica } from '../../model/kubernetes/workload';

export interface Stall {
  why: string;
  unblock: Unblock | null;
  /** The pod that the step deletes, if it deletes one. */
  replica?: Replica;
}

function ordinalOf({ pod }: Replica): number {
  return Number(/(?<!\d)\d+$/.exec(pod.ref.name)?.[0]);
}

function deletion({ ref, ready }: PodRecord, then: string): Unblock {
  const cost = ready
    ? 'It is serving, and stops before its replacement starts.'
    : 'It is not ready, so it serves no traffic.';
  return {
    key: `delete-${ready ? 'serving-' : ''}${ref.uid}`,
    action: 'delete-pod',
    label: `Delete pod ${ref.name}`,
    consequence: `${cost} Its memory and temporary files are lost. ${then}`,
  };
}

function byDeleting(why: string, replica: Replica | undefined, then: string): Stall {
  return { why, replica, unblock: replica ? deletion(replica.pod, then) : null };
}

/** Why a pod's containers will not get to run, if it is nothing that they do. */
function whyBlocked({ problem, spec, statuses }: PodRecord): string | null {
  if (problem?.reason === 'Unschedulable') return 'it cannot be scheduled on any node';
  const failing = statuses.find(({ name, state, termination, restarts, waitingReason }) => {
    if (!spec.initContainers?.some((init) => init.name === name)) return false;
    return state === 'terminated'
      ? termination?.exitCode !== 0
      : restarts > 0 || /Err|BackOff/.test(waitingReason ?? '');
  });
  return failing ? `its init container ${failing.name} keeps failing` : null;
}

/** Its settings hold pods back until someone lets them go. */
export function isManualRollout({ mode, partition }: Rollout): boolean {
  return mode === 'on-delete' || mode === 'paused' || partition > 0;
}

/** Why a changed template is not reaching its pods, and will not without help. Null while it is on its way. */
export function stallOf(rollout: Rollout, replicas: Replica[], { next, former }: ActionWords): Stall | null {
  const replaced = `Its replacement gets ${next}.`;
  const active = replicas.filter(({ pod }) => isActive(pod));
  // The unready go first, as they cost least; and a StatefulSet brings no pod back while a lower one is unready.
  const behind = active
    .filter(({ outdated }) => outdated)
    .sort((a, b) => Number(a.pod.ready) - Number(b.pod.ready) || ordinalOf(a) - ordinalOf(b));
  const unready = behind.find(({ pod }) => !pod.ready);

  const blocked = active.find(({ outdated, pod }) => !outdated && whyBlocked(pod))?.pod;
  if (blocked) {
    const why = `The new pod ${blocked.ref.name} cannot start: ${whyBlocked(blocked)}.`;
    return byDeleting(
      why,
      blocked.node ? undefined : unready,
      'This helps only if it uses the resources that the new pod needs.',
    );
  }
  if (rollout.refusal) return { why: `The cluster refuses to create the new pods: ${rollout.refusal}`, unblock: null };
  if (behind.length === 0 || replicas.some(({ pod }) => pod.deleting)) return null;

  if (rollout.hold) return { why: rollout.hold, unblock: null };
  const pods = countOf(behind.length, 'pod');
  if (rollout.mode === 'paused') {
    const consequence = `Someone paused this rollout. Resuming replaces ${pods}, with every change made since.`;
    return {
      why: `The rollout is paused, with ${pods} on ${former}.`,
      unblock: { key: 'resume', action: 'resume', label: 'Resume the rollout', consequence },
    };
  }

  // One pod at a time: the next step waits for the last one's replacement.
  if (active.some(({ outdated, pod }) => !outdated && !pod.ready)) return null;
  if (rollout.mode === 'on-delete') {
    const whole = active.length >= (rollout.replicas ?? 0);
    return byDeleting(
      `Pods get ${next} only when they are deleted: ${pods} left.`,
      whole ? behind[0] : unready,
      replaced,
    );
  }
  const stuck = rollout.mode === 'ordered' ? unready : undefined;
  if ((stuck ? [stuck] : behind).every((replica) => ordinalOf(replica) < rollout.partition)) {
    const consequence = `Someone set this partition. This replaces ${pods}, with every change made since.`;
    return {
      why: `The partition of ${rollout.partition} keeps ${pods} on ${former}.`,
      unblock: {
        key: `partition-${rollout.partition}`,
        action: 'lower-partition',
        label: 'Lower the partition to 0',
        consequence,
      },
    };
  }
  return stuck
    ? byDeleting(
        `A StatefulSet does not replace pods while one is not ready, so ${stuck.pod.ref.name} keeps ${former}.`,
        stuck,
        replaced,
      )
    : null;
}
