import { isJsonObject, sameJson, type JsonObject } from '../../model/collections/json';
import { groupBy } from '../../model/collections/some';
import type { FieldEdit } from '../../model/kubernetes/destination';
import { describeResourceChange } from '../../model/kubernetes/resources';
import { maskProbes, secretsIn } from '../../model/masking/masking';
import { describeChange } from '../../model/probe/describe-change';
import { HANDLER_TYPES, handlerTypeOf, PROBE_TYPES, type Probe } from '../../model/probe/probe';
import { applyEdit, editBetween } from '../../model/probe/probe-edit';
import { heldAt } from '../../owners/field-patch';
import { meanTheSame } from '../../sources/files/placement/differences';

/** A whole probe, or one quantity, as a change found it and left it in the cluster. */
export interface CureEdit extends FieldEdit<string> {
  container: string;
  /** Set where the object is an operator's resource, and holds no pod template. */
  operator: string | null;
}

export function isProbe({ part }: CureEdit): boolean {
  return PROBE_TYPES.some((type) => type === part);
}

function isSame(edit: CureEdit, one: unknown, other: unknown): boolean {
  return meanTheSame(one, other, [isProbe(edit) ? `${edit.part}Probe` : 'resources']);
}

/** Only the fields that the edit changed, since the source may differ from the cluster in others. */
function reapplied({ before, after }: CureEdit, present: unknown): unknown {
  if (!isJsonObject(before) || !isJsonObject(after) || !isJsonObject(present)) return after;
  const edit = editBetween(before, after) ?? {};
  const changesHandler = HANDLER_TYPES.some((type) => type in edit);
  if (!changesHandler || handlerTypeOf(present) === handlerTypeOf(before)) return applyEdit(present, edit);
  const handlers = Object.fromEntries(HANDLER_TYPES.map((type) => [type, after[type] ?? null]));
  return applyEdit(present, { ...edit, ...handlers });
}

/** What these edits, in turn, make of an object from the source: one edit for each field that would then differ. */
export function missingFrom(manifest: JsonObject, edits: readonly CureEdit[]): CureEdit[] {
  return groupBy(edits, ({ path }) => path).flatMap((own) => {
    const before = heldAt(manifest, own[0].path);
    const after = own.reduce((present, edit) => reapplied(edit, present), before);
    return isSame(own[0], before, after) ? [] : { ...own[0], before, after };
  });
}

/** Whether the object has the fields that `own` changed, with the values that `later` edits left them at. */
export function hasEdits(manifest: JsonObject, own: readonly CureEdit[], later: readonly CureEdit[]): boolean {
  const missing = missingFrom(manifest, [...own, ...later]);
  return own.every(({ path, before, after }) => {
    const gap = missing.find((edit) => sameJson(edit.path, path));
    if (!gap) return true;
    const [from, to, present, wanted] = [before, after, gap.before, gap.after];
    if (!isJsonObject(from) || !isJsonObject(to) || !isJsonObject(present) || !isJsonObject(wanted)) return false;
    return Object.keys(editBetween(from, to) ?? {}).every((key) =>
      isSame(gap, { [key]: present[key] }, { [key]: wanted[key] }),
    );
  });
}

/** Whether the object has these fields as the cluster had them before the first edit, or after any. */
export function matchesCluster(manifest: JsonObject, edits: readonly CureEdit[]): boolean {
  return groupBy(edits, ({ path }) => path).every((own) => {
    const present = heldAt(manifest, own[0].path);
    return [own[0].before, ...own.map(({ after }) => after)].some((value) => isSame(own[0], present, value));
  });
}

export function addsSecret(edit: CureEdit): boolean {
  if (!isProbe(edit)) return false;
  const known = secretsIn(edit.before as Probe | null);
  return secretsIn(edit.after as Probe | null).some((secret) => !known.includes(secret));
}

/** Masked, and one for each container: "Liveness timeout 1 s → 3 s". */
export function describeEdits(edits: readonly CureEdit[]): { container: string; text: string }[] {
  const side = (some: CureEdit[], key: 'before' | 'after'): object =>
    Object.fromEntries(some.map((edit) => [edit.part, edit[key]]));
  return groupBy(edits, ({ container }) => container).map((own) => {
    const [probes, resources] = [own.filter(isProbe), own.filter((edit) => !isProbe(edit))];
    const before = side(probes, 'before');
    const texts = [
      probes.length > 0 && describeChange(maskProbes(before), maskProbes(side(probes, 'after'), before)),
      describeResourceChange(side(resources, 'before'), side(resources, 'after')),
    ];
    return { container: own[0].container, text: texts.filter(Boolean).join('. ') };
  });
}
