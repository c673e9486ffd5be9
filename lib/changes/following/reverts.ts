import type { StoredChange } from '../../history/stored-change';
import { ACTION_WORDS } from '../../model/api/action-words';
import { isInProgress } from '../../model/api/change';
import type { FieldEdit } from '../../model/kubernetes/destination';
import { isoTime, listOf } from '../../model/text/format';
import { sameJson } from '../../model/collections/json';
import type { Manifest } from '../../model/kubernetes/manifest';
import { heldAt, holds } from '../../owners/field-patch';
import { FIELD_MANAGER, leavesOf, managersOf, managersSince, type Leaf } from '../../owners/managed-fields';
import { asRecorded } from '../actions/registry';
import { markSuperseded } from '../transitions';

function overlap({ path: a }: Leaf, { path: b }: Leaf): boolean {
  return sameJson(a.slice(0, b.length), b.slice(0, a.length));
}

/** Nobody owns a field that was removed, so then only the time of a write can tell. */
function whoReverted(manifest: Manifest, lost: Leaf[], since: number): { by: string | null; subject: string } {
  const owner = lost.flatMap(({ path }) => managersOf(manifest, path)).find((manager) => manager !== FIELD_MANAGER);
  if (owner) return { by: owner, subject: `The field manager ${owner}` };
  const writers = managersSince(manifest, since);
  if (writers.length === 0) return { by: null, subject: 'An unknown client' };
  return {
    by: writers.length === 1 ? (writers[0] ?? null) : null,
    subject: `Probably the field manager ${listOf(writers, 'or')}`,
  };
}

/**
 * Holds the changes that were applied at one destination, newest first, against their target as it is now.
 * Returns those whose state has to change.
 */
export function findReverts(
  destinationId: string,
  changes: StoredChange[],
  manifest: Manifest,
  now: number,
): StoredChange[] {
  const editsOf = ({ steps }: StoredChange): FieldEdit<string>[] =>
    steps.flatMap((step): FieldEdit<string>[] => (step.destinationId === destinationId ? step.edits : []));
  const newestFirst = changes.flatMap(editsOf);
  // An old value that a later change of ours wrote is no revert.
  const isLost = (leaf: Leaf): boolean => {
    const latest = newestFirst.find((other) => overlap(leaf, other)) ?? leaf;
    const ours =
      latest.path.length > leaf.path.length
        ? holds(manifest, latest.path, latest.after)
        : holds(manifest, leaf.path, heldAt(latest.after, leaf.path.slice(latest.path.length)));
    return holds(manifest, leaf.path, leaf.before) && !ours;
  };

  const lostSoFar: Leaf[] = [];
  return changes.toReversed().flatMap((change): StoredChange[] => {
    if (change.state === 'undone' || change.state === 'reverted') return [];
    const edits = editsOf(change);
    const leaves = edits.flatMap(leavesOf);
    // What was undone here and is then deployed properly has not been reverted.
    if (!change.undoes) lostSoFar.push(...leaves.filter(isLost));
    // Going back to before an earlier change takes the later ones with it.
    const lost = lostSoFar.filter((leaf) => leaves.some((own) => overlap(own, leaf)));
    const [{ target, action }] = change.steps;
    if (lost.length > 0 && !change.undoes) {
      const { by, subject } = whoReverted(manifest, lost, change.createdAt);
      const detail = `${subject} put ${ACTION_WORDS[action].former} back in ${target.kind} ${target.name}.`;
      return [
        { ...change, verdict: null, unblock: null, state: 'reverted', detail, reverted: { at: isoTime(now), by } },
      ];
    }
    if (!isInProgress(change) || edits.every((edit) => holds(manifest, edit.path, edit.after))) return [];
    return [markSuperseded(change)];
  });
}

/** What a later rollback from here took back, nobody else has reverted. `ofTarget` is newest first. */
export function takenBackByRollback(
  change: StoredChange,
  ofTarget: StoredChange[],
  manifest: Manifest,
): StoredChange | null {
  const later = ofTarget.slice(
    0,
    Math.max(
      0,
      ofTarget.findIndex(({ id }) => id === change.id),
    ),
  );
  const step = later.flatMap(({ steps }) => steps).find((each) => each.action === 'rollback');
  if (!step?.edits.every(({ path, after }) => holds(asRecorded(step, manifest), path, after))) return null;
  const { kind, name } = step.target;
  return markSuperseded(
    { ...change, reverted: null },
    `${kind} ${name} was rolled back to revision ${step.to.revision}.`,
  );
}
