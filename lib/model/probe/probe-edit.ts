import { isJsonObject, sameJson, type JsonObject } from '../collections/json';
import {
  NUMBER_FIELDS,
  typesIn,
  withDefaults,
  type Probe,
  type Probes,
  type ProbeType,
  type SomeProbes,
} from './probe';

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

/** One edit that makes them all. Where two set the same field of a probe, the later wins. */
export function combineEdits(all: ProbeEdits[]): ProbeEdits {
  const combined: ProbeEdits = {};
  for (const edits of all) {
    for (const type of typesIn(edits)) combined[type] = edits[type] && { ...combined[type], ...edits[type] };
  }
  return combined;
}

/** The smallest edit that turns one probe into another. */
export function editBetween(before: Probe | null, after: Probe | null): ProbeEdit | null {
  return difference(before, after) as ProbeEdit | null;
}

/** The probes that `after` includes and that differ from `before`. */
export function changedTypes(before: SomeProbes, after: SomeProbes): ProbeType[] {
  return typesIn(after).filter((type) => !sameJson(before[type], after[type]));
}

/**
 * Whether the probes have all that differs between `before` and `after`, whatever else they have. With `toDefaults`,
 * `after` is only a guess at an operator's own values, so any move away from `before` will do.
 */
export function hasTaken(
  probes: Probes,
  { before, after }: { before: SomeProbes; after: SomeProbes },
  { toDefaults = false } = {},
): boolean {
  return typesIn(after).every((type) => {
    const [present, from, to] = [probes[type], before[type], after[type]];
    if (!present || !to) return !present && !to;
    const has = (probe: Probe, field: keyof Probe): boolean =>
      sameJson(withDefaults(present)[field], withDefaults(probe)[field]);
    // An operator may give each pod a handler of its own.
    if (!from) return toDefaults || NUMBER_FIELDS.every((field) => !to[field] || has(to, field));
    const fields = Object.keys(editBetween(from, to) ?? {}) as (keyof Probe)[];
    return fields.every((field) => has(to, field) || (toDefaults && !has(from, field)));
  });
}
