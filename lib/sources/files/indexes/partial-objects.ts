import { isJsonObject } from '../../../model/collections/json';
import { PROBE_TYPES, probeKey } from '../../../model/probe/probe';
import type { Candidate } from '../read/read-objects';

const KEYS = [...PROBE_TYPES.map(probeKey), 'ports', '$patch'];

/** Detects an object that repeats the name of a more complete one. Either of the two may leave its namespace out. */
export function patchDetector(candidates: readonly Candidate[]): (candidate: Candidate) => boolean {
  const mostComplete = new Map<string, number>();
  for (const { label, namespace, completeness } of candidates) {
    for (const key of [label, `${namespace}/${label}`])
      mostComplete.set(key, Math.max(completeness, mostComplete.get(key) ?? 0));
  }
  return ({ label, namespace, completeness }) => {
    const keys = namespace === 'default' ? [label] : [`${namespace}/${label}`, `default/${label}`];
    return keys.some((key) => (mostComplete.get(key) ?? 0) > completeness);
  };
}

/** Whether a patch changes a container's probes or ports. */
export function changesContainers(patch: unknown): boolean {
  if (!isJsonObject(patch)) return false;
  const listed = [patch.containers, patch.initContainers].flat().filter(isJsonObject);
  return (
    listed.some((container) => KEYS.some((key) => key in container)) || Object.values(patch).some(changesContainers)
  );
}
