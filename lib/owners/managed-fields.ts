import type { FieldEdit } from '../model/kubernetes/destination';
import { isJsonObject, sameJson, type FieldPath, type JsonObject } from '../model/collections/json';
import type { Manifest } from '../model/kubernetes/manifest';

/** Not one of kubectl's names: Flux removes the fields that those own. */
export const FIELD_MANAGER = 'probedeck';

export type Leaf = Pick<FieldEdit, 'path' | 'before' | 'after'>;

/** The smallest fields that differ. */
export function leavesOf({ path, before, after }: Leaf): Leaf[] {
  if (sameJson(before, after)) return [];
  if (!isJsonObject(before) || !isJsonObject(after)) return [{ path, before, after }];
  return Object.keys({ ...before, ...after }).flatMap((key) =>
    leavesOf({ path: [...path, key], before: before[key] ?? null, after: after[key] ?? null }),
  );
}

function covers(fields: unknown, [step, ...rest]: FieldPath): boolean {
  if (!isJsonObject(fields)) return false;
  if (step === undefined) return true;
  const key = typeof step === 'string' ? `f:${step}` : `k:${JSON.stringify(step)}`;
  const inner = fields[key] as JsonObject | undefined;
  // A list that is not merged by name is one field, owned whole.
  const atomic = inner && Object.keys(inner).length === 0 && typeof rest[0] === 'object';
  return atomic || covers(inner, rest);
}

/** The field managers that own a field, the latest to write first. */
export function managersOf({ metadata }: Manifest, path: FieldPath): string[] {
  return (metadata.managedFields ?? [])
    .filter(({ fieldsV1 }) => covers(fieldsV1, path))
    .sort((a, b) => (b.time ?? '').localeCompare(a.time ?? ''))
    .flatMap(({ manager }) => manager ?? []);
}

/** The other managers that have written to the object since then. */
export function managersSince({ metadata }: Manifest, since: number): string[] {
  // Their times are cut to whole seconds.
  const recent = (metadata.managedFields ?? []).filter(
    ({ manager, subresource, time }) =>
      manager !== FIELD_MANAGER && !subresource && Date.parse(time ?? '') > since - 1000,
  );
  return [...new Set(recent.flatMap(({ manager }) => manager ?? []))];
}
