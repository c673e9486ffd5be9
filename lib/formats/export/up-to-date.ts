import type { FieldEdit } from '../../model/kubernetes/destination';
import { formatPath, isJsonObject, sameJson } from '../../model/collections/json';
import type { Manifest } from '../../model/kubernetes/manifest';
import { handlerTypeOf, type SomeProbes } from '../../model/probe/probe';
import { applyEdit, editBetween } from '../../model/probe/probe-edit';
import { heldAt } from '../../owners/field-patch';
import { entriesOn } from './fields';
import type { TakenStep } from './step';
import { byField } from './written-fields';

/** Only what the edit changed, where that still fits what is there. */
function reapplied({ before, after }: FieldEdit, present: unknown): unknown {
  if (!isJsonObject(before) || !isJsonObject(after) || !isJsonObject(present)) return after;
  return handlerTypeOf(present) === handlerTypeOf(before) ? applyEdit(present, editBetween(before, after)) : after;
}

/** Whether the pod template has lost the step's container since. */
export function isContainerGone({ operator, edits }: TakenStep, manifest: Manifest | null): boolean {
  const entries = edits.flatMap(({ path }) => entriesOn(path));
  return !operator && !!manifest && entries.some(({ list, name }) => !heldAt(manifest, [...list, { name }]));
}

/**
 * The steps that were applied to one object, oldest first. They are followed by what others have made of the same
 * fields since, and then by the `absent` steps, which are wanted but not in place, made again on top of that.
 */
export function upToDate(applied: TakenStep[], absent: TakenStep[], manifest: Manifest | null): TakenStep[] {
  const written = byField(applied.flatMap(({ edits }) => edits));
  const held = new Map(written.map(({ path, after }) => [formatPath(path), after]));
  const live = ({ path, before }: FieldEdit): unknown => (manifest ? heldAt(manifest, path) : before);

  function rewritten(step: TakenStep, valueFor: (edit: FieldEdit, present: unknown) => unknown): TakenStep[] {
    const edits = step.edits.flatMap((edit) => {
      const key = formatPath(edit.path);
      const before = held.has(key) ? held.get(key) : live(edit);
      const after = valueFor(edit, before);
      held.set(key, after);
      return sameJson(before, after) ? [] : { ...edit, before, after };
    });
    // In a pod template each field is a whole probe.
    const probes = (side: 'before' | 'after'): SomeProbes =>
      step.operator ? step[side] : Object.fromEntries(edits.map((edit) => [edit.part, edit[side]]));
    return edits.length > 0 ? [{ ...step, edits, before: probes('before'), after: probes('after') }] : [];
  }

  const byOthers = (manifest ? applied : []).flatMap((step) => {
    const edits = step.edits.filter(({ path }) => held.has(formatPath(path)));
    return rewritten({ ...step, edits, before: {}, after: {} }, live);
  });
  return [...applied, ...byOthers, ...absent.flatMap((step) => rewritten(step, reapplied))];
}
