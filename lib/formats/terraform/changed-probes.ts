import { isJsonObject, sameJson } from '../../model/collections/json';
import { PROBE_TYPES, probeKey, type Probe, type ProbeType } from '../../model/probe/probe';

export interface ChangedProbe {
  type: ProbeType;
  before: Probe | null;
  after: Probe | null;
}

/** The probes that differ between two manifests, wherever their kind keeps them. */
export function changedProbes(before: unknown, after: unknown): ChangedProbe[] {
  if (Array.isArray(after)) {
    return after.flatMap((item, index) => changedProbes(Array.isArray(before) ? before[index] : undefined, item));
  }
  if (!isJsonObject(after)) return [];
  const earlier = isJsonObject(before) ? before : {};
  return Object.keys({ ...earlier, ...after }).flatMap((key) => {
    const type = PROBE_TYPES.find((candidate) => probeKey(candidate) === key);
    if (!type) return changedProbes(earlier[key], after[key]);
    const change = { type, before: earlier[key] ?? null, after: after[key] ?? null };
    return sameJson(change.before, change.after) ? [] : [change];
  });
}
