import { isOfKind, type Labels, type ObjectRef } from '../model/kubernetes/records';
import type { OwnerLink, RelatedObjects } from '../model/kubernetes/workload';
import type { Operator } from '../owners/operator';

/** Owner references can be made to go round in a circle. */
const MAX_CHAIN_LENGTH = 8;

/** What a workload needs to know of the objects around it. */
export interface ObjectLookup {
  operators: readonly Operator[];
  /** By UID, or by name for a reference that has none. */
  find(ref: ObjectRef): OwnerLink['record'];
  /** `labels` are those of its pods, or null where they are unknown. */
  relatedTo(ref: ObjectRef, labels: Labels | null): RelatedObjects;
}

/** The resource that a label names, where owner references stop short of it. */
function ownerByLabel(top: ObjectRef, hints: Record<string, string>, { operators }: ObjectLookup): ObjectRef | null {
  for (const { group, kind, link } of operators) {
    const name = link && hints[link.nameLabel];
    if (!link || !name || !link.from.some((from) => isOfKind(top, from))) continue;
    if (link.kindLabel && (hints[link.kindLabel] ?? kind) !== kind) continue;
    return { apiVersion: `${group}/v1`, kind, namespace: top.namespace, name, uid: '' };
  }
  return null;
}

/** An object, and its owners up to the topmost that is known. */
export function chainFrom(
  first: OwnerLink,
  podHints: Record<string, string>,
  lookup: ObjectLookup,
): [OwnerLink, ...OwnerLink[]] {
  const chain: [OwnerLink, ...OwnerLink[]] = [first];
  let hints = podHints;
  for (let top = first; chain.length < MAX_CHAIN_LENGTH; chain.push(top)) {
    hints = { ...hints, ...top.record?.hints };
    const owner = top.record?.owner ?? ownerByLabel(top.ref, hints, lookup);
    if (!owner) break;
    top = linkTo(owner, lookup);
  }
  return chain;
}

export function linkTo(ref: ObjectRef, lookup: ObjectLookup): OwnerLink {
  const record = lookup.find(ref);
  // An owner outside every namespace is seen, and named, from that of what it owns.
  return { ref: record ? { ...record.ref, namespace: ref.namespace } : ref, record };
}
