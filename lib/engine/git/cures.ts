import { isContainerStep, type ContainerStep, type StoredChange } from '../../history/stored-change';
import type { ObjectRef } from '../../model/kubernetes/records';
import type { SourceObject } from '../../sources/files/render/target';
import { hasEdits, type CureEdit } from './wanted';

/** What is to be made permanent in one object. */
export interface Cure {
  target: ObjectRef;
  /** Oldest first. None for an edit that was only previewed. */
  changes: StoredChange[];
  edits: CureEdit[];
}

export function editsOf(steps: readonly Pick<ContainerStep, 'container' | 'operator' | 'edits'>[]): CureEdit[] {
  return steps.flatMap(({ container, operator, edits }) => edits.map((edit) => ({ ...edit, container, operator })));
}

function editsIn(changes: readonly StoredChange[]): CureEdit[] {
  return editsOf(changes.flatMap(({ steps }) => steps).filter(isContainerStep));
}

/** Null for a change that can be committed. One that a deploy reverted is the very one to commit. */
export function whyNotCommittable({ state, undoes, steps: [step] }: StoredChange): string | null {
  if (step.action === 'rollback') return 'A rollback is made permanent by reverting the commits that it rolled back.';
  if (undoes !== null) return 'An undo is made permanent by reverting the commit of the change that it undid.';
  if (state === 'undone') return 'This change was undone.';
  return step.state === 'applied' ? null : 'This change was not applied.';
}

/**
 * The change with the others that are in place beside it, or were until they were reverted together, since the pods
 * were judged with all of them. `applied` are those to its object, oldest first.
 */
export function cureOf(change: StoredChange, applied: readonly StoredChange[]): Cure {
  const rollback = applied.findLastIndex(({ state, steps }) => steps[0].action === 'rollback' && state !== 'undone');
  const wasInPlace = ({ state, reverted }: StoredChange): boolean =>
    state !== 'reverted' || (change.state === 'reverted' && Date.parse(reverted?.at ?? '') >= change.createdAt);
  const changes = applied.filter(
    (other, index) => other.id === change.id || (index > rollback && !whyNotCommittable(other) && wasInPlace(other)),
  );
  return { target: change.steps[0].target, changes, edits: editsIn(changes) };
}

/** Whether the object has this change, as it was made or as some later one of its cure left it. */
export function isInSource({ entry }: SourceObject, { changes }: Cure, change: StoredChange): boolean {
  const since = changes.slice(changes.findIndex(({ id }) => id === change.id));
  return since.some((_, last) => hasEdits(entry.manifest, editsIn([change]), editsIn(since.slice(1, last + 1))));
}
