import { indexOfName, isJsonObject, sameJson, valueAt, type FieldPath } from '../../model/collections/json';
import { DEFAULT_TIMING, handlerTypeOf, TIMING_FIELDS, type Probe } from '../../model/probe/probe';
import { uniqueBy } from '../../model/collections/some';
import { heldAt, nest } from '../../owners/field-patch';
import { leavesOf } from '../../owners/managed-fields';

/** One field of an object, to be changed in its source. Null stands for absent. */
export interface ExportField {
  path: FieldPath;
  /** Each value that it has had, oldest first. The source may have any of them. */
  earlier: unknown[];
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

export function startsWith(path: FieldPath, start: FieldPath): boolean {
  return sameJson(path.slice(0, start.length), start);
}

export function isBeneath(path: FieldPath, parent: FieldPath): boolean {
  return path.length > parent.length && startsWith(path, parent);
}

/** For a field that is a whole probe, and that takes Kubernetes' own defaults. */
export function fieldWithoutDefaults(field: ExportField): ExportField {
  return isJsonObject(field.after) ? { ...field, after: withoutDefaults(field.after) } : field;
}

/**
 * Only what differs from an earlier value, so that the source keeps the rest, its secrets included. A part that was
 * once absent comes whole, and is followed by what a merge has to clear in it.
 */
export function differencesOf(field: ExportField, defaulted: boolean): ExportField[] {
  const lean = defaulted ? fieldWithoutDefaults(field).after : field.after;
  const leaves = field.earlier.flatMap((before) => leavesOf({ ...field, before }));
  const differences = uniqueBy(leaves, ({ path }) => path).flatMap(({ path, after }) => {
    const rest = path.slice(field.path.length);
    const earlier = field.earlier.map((value) => heldAt(value, rest));
    const kept = valueAt(lean, rest);
    // A value that goes back to its default is written, since the source may set another.
    if (kept === undefined && earlier.every((value) => value === null || sameJson(value, after))) return [];
    const given = field.given < field.path.length ? field.given : path.length - (earlier.includes(null) ? 1 : 0);
    return [{ path, earlier, after: kept ?? after, given }];
  });
  const outer = outermost(differences);
  return [...outer, ...differences.filter((each) => !outer.includes(each))];
}

/** For a format that can replace a part whole. */
export function outermost(fields: ExportField[]): ExportField[] {
  return fields.filter(({ path }) => !fields.some((other) => isBeneath(path, other.path)));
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
export function treeOf(fields: readonly Pick<ExportField, 'path' | 'after'>[]): object {
  return fields.reduce<unknown>((tree, { path, after }) => mergeInto(tree, path, after), {}) as object;
}

/** The start of the path up to each list entry on it. */
export function entriesOn(path: FieldPath): { list: FieldPath; name: string }[] {
  return path.flatMap((step, depth) => (typeof step === 'string' ? [] : { list: path.slice(0, depth), ...step }));
}
