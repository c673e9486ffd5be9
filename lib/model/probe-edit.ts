import { isJsonObject, sameJson, type JsonObject } from './json';
import { typesIn, withDefaults, type Probe, type Probes, type ProbeType, type SomeProbes } from './probe';

type Patch<Value> = Value extends unknown[]
  ? Value
  : Value extends object
    ? { [Key in keyof Value]?: Patch<Value[Key]> | null }
    : Value;

/** A JSON merge patch (RFC 7386) of one probe: objects merge, lists are replaced whole, and null removes. */
export type ProbeEdit = Patch<Probe>;
export type ProbeEdits = Partial<Record<ProbeType, ProbeEdit | null>>;

function merge(target: unknown, patch: unknown): unknown {
  if (!isJsonObject(patch)) return patch;
  const merged = new Map(Object.entries(isJsonObject(target) ? target : {}));
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) merged.delete(key);
    else if (value !== undefined) merged.set(key, merge(merged.get(key), value));
  }
  return Object.fromEntries(merged);
}

function difference(before: unknown, after: unknown): unknown {
  if (!isJsonObject(before) || !isJsonObject(after)) return after ?? null;
  const patch: JsonObject = {};
  for (const key of new Set([...Object.keys(before), ...Object.keys(after)])) {
    if (!sameJson(before[key], after[key])) patch[key] = difference(before[key], after[key]);
  }
  return patch;
}

export function applyEdit(probe: Probe | null, edit: ProbeEdit | null): Probe | null {
  return merge(probe, edit) as Probe | null;
}

/** The edited probes alone, as they will be. */
export function applyEdits(probes: Probes, edits: ProbeEdits): SomeProbes {
  return Object.fromEntries(typesIn(edits).map((type) => [type, applyEdit(probes[type], edits[type] ?? null)]));
}

/** The smallest edit that turns one probe into another. */
export function editBetween(before: Probe | null, after: Probe | null): ProbeEdit | null {
  return difference(before, after) as ProbeEdit | null;
}

/** The probes that `after` speaks of and that differ from `before`. */
export function changedTypes(before: SomeProbes, after: SomeProbes): ProbeType[] {
  return typesIn(after).filter((type) => !sameJson(before[type], after[type]));
}

/** Whether the probes have all that differs between `before` and `after`, whatever else they have. */
export function hasTaken(probes: Probes, { before, after }: { before: SomeProbes; after: SomeProbes }): boolean {
  return typesIn(after).every((type) => {
    const [present, wanted] = [probes[type], after[type]];
    if (!present || !wanted) return !present && !wanted;
    const fields = Object.keys(editBetween(before[type] ?? {}, wanted) ?? {}) as (keyof Probe)[];
    return fields.every((field) => sameJson(withDefaults(present)[field], withDefaults(wanted)[field]));
  });
}
