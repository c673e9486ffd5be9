import type { FieldEdit } from '../../model/destination';
import { indexOfName, isJsonObject, sameJson, valueAt, type FieldPath, type PathStep } from '../../model/json';
import { DEFAULT_TIMING, HANDLER_TYPES, handlerTypeOf, TIMING_FIELDS, type Probe } from '../../model/probe';
import { groupBy } from '../../model/some';
import { nest } from '../../owners/field-patch';
import { leavesOf } from '../../owners/managed-fields';

/** One field of an object, to be changed in its source. Null stands for absent. */
export interface Field {
  path: FieldPath;
  before: unknown;
  after: unknown;
  /** How many steps of the path the source has already. */
  given: number;
}

/** Without what the API server fills in. The path stays even where it is "/", as a chart may have another. */
export function withoutDefaults(probe: Probe): Probe {
  const lean = structuredClone(probe);
  for (const field of TIMING_FIELDS) if (lean[field] === DEFAULT_TIMING[field]) delete lean[field];
  if (lean.httpGet?.scheme === 'HTTP') delete lean.httpGet.scheme;
  if (lean.grpc?.service === '') delete lean.grpc.service;
  const handler = handlerTypeOf(lean);
  return handler ? { [handler]: lean[handler], ...lean } : lean;
}

function holdsList(step: PathStep | undefined, value: unknown): boolean {
  if (HANDLER_TYPES.some((handler) => handler === step)) return false;
  if (typeof step === 'object' || Array.isArray(value)) return true;
  return isJsonObject(value) && Object.entries(value).some(([key, inner]) => holdsList(key, inner));
}

/** An undo takes away a list that its change created. The source may have put more in it, so only the probes go. */
function beneathLists(field: Field): Field[] {
  const { path, before, after } = field;
  const held = before ?? after;
  if (!holdsList(path.at(-1), held)) return [field];
  const steps: PathStep[] = Array.isArray(held)
    ? held.map((entry) => ({ name: String(valueAt(entry, ['name'])) }))
    : Object.keys(held as object).filter((key) => key !== 'name');
  return steps.flatMap((step) =>
    beneathLists({
      ...field,
      path: [...path, step],
      before: valueAt(before, [step]) ?? null,
      after: valueAt(after, [step]) ?? null,
    }),
  );
}

function startsWith(path: FieldPath, start: FieldPath): boolean {
  return sameJson(path.slice(0, start.length), start);
}

/** What the edits come to, one after another. */
export function fieldsOf(edits: readonly FieldEdit[]): Field[] {
  const written = edits.flatMap(({ path, before, after, created }) => {
    const given = before === null ? (created?.depth ?? path.length) - 1 : Infinity;
    return beneathLists({ path, before, after, given });
  });
  // A parent that one edit created is there for the next, and still not in the source.
  const missing = written.flatMap(({ path, given }) => (given < path.length ? [path.slice(0, given + 1)] : []));
  return groupBy(written, ({ path }) => path)
    .map(([first, ...later]) => {
      const depths = missing.filter((start) => startsWith(first.path, start)).map(({ length }) => length - 1);
      return { ...first, after: (later.at(-1) ?? first).after, given: Math.min(first.path.length, ...depths) };
    })
    .filter(({ before, after }) => !sameJson(before, after));
}

/** For a field that is a whole probe, and that takes Kubernetes' own defaults. */
export function leanField(field: Field): Field {
  return isJsonObject(field.after) ? { ...field, after: withoutDefaults(field.after) } : field;
}

/** Only what differs, so that the source keeps the rest, its secrets included. */
export function differencesOf(field: Field, defaulted: boolean): Field[] {
  const lean = defaulted ? leanField(field).after : field.after;
  return leavesOf(field).flatMap((leaf) => {
    const { before, after, path } = leaf;
    const kept = valueAt(lean, path.slice(field.path.length));
    // A value that goes back to its default is written, since the source may set another.
    if (kept === undefined && before === null) return [];
    const given = field.given < field.path.length ? field.given : path.length - (before === null ? 1 : 0);
    return [{ ...leaf, after: kept ?? after, given }];
  });
}

function mergeInto(tree: unknown, [step, ...rest]: FieldPath, value: unknown): unknown {
  if (step === undefined) return value;
  const inner = valueAt(tree, [step]) ?? null;
  if (typeof step === 'string') return { ...(tree as object), [step]: mergeInto(inner, rest, value) };
  const list = (tree ?? []) as unknown[];
  if (inner === null) return [...list, ...(nest([step, ...rest], value) as unknown[])];
  return list.with(indexOfName(list, step.name), mergeInto(inner, rest, value));
}

/** The fields inside their parents, with null for one that is removed. */
export function treeOf(fields: readonly Pick<Field, 'path' | 'after'>[]): object {
  return fields.reduce<unknown>((tree, { path, after }) => mergeInto(tree, path, after), {}) as object;
}

/** The start of the path up to each list entry on it. */
export function entriesOn(path: FieldPath): { list: FieldPath; name: string }[] {
  return path.flatMap((step, depth) => (typeof step === 'string' ? [] : { list: path.slice(0, depth), ...step }));
}
