import { isOfKind, type Labels, type ObjectRef } from '../model/kubernetes/records';
import type { Link, WorkloadContext } from '../model/kubernetes/workload';
import type { Operator } from '../owners/operator';

/** Owner references can be made to go round in a circle. */
const LONGEST_CHAIN = 8;

/** What a workload needs to know of the objects around it. */
export interface Surroundings {
  operators: readonly Operator[];
  /** By UID, or by name for a reference that has none. */
  find(ref: ObjectRef): Link['record'];
  /** `labels` are those of its pods, or null where they are unknown. */
  contextOf(ref: ObjectRef, labels: Labels | null): WorkloadContext;
}

/** The resource that a label names, where owner references stop short of it. */
function ownerByLabel(top: ObjectRef, hints: Record<string, string>, { operators }: Surroundings): ObjectRef | null {
  for (const { group, kind, link } of operators) {
    const name = link && hints[link.nameLabel];
    if (!link || !name || !link.from.some((from) => isOfKind(top, from))) continue;
    if (link.kindLabel && (hints[link.kindLabel] ?? kind) !== kind) continue;
    return { apiVersion: `${group}/v1`, kind, namespace: top.namespace, name, uid: '' };
  }
  return null;
}

/** An object, and its owners up to the topmost that is known. */
export function chainFrom(first: Link, podHints: Record<string, string>, around: Surroundings): [Link, ...Link[]] {
  const chain: [Link, ...Link[]] = [first];
  let hints = podHints;
  for (let top = first; chain.length < LONGEST_CHAIN; chain.push(top)) {
    hints = { ...hints, ...top.record?.hints };
    const owner = top.record?.owner ?? ownerByLabel(top.ref, hints, around);
    if (!owner) break;
    top = linkTo(owner, around);
  }
  return chain;
}

export function linkTo(ref: ObjectRef, around: Surroundings): Link {
  const record = around.find(ref);
  // An owner outside every namespace is seen, and named, from that of what it owns.
  return { ref: record ? { ...record.ref, namespace: ref.namespace } : ref, record };
}
