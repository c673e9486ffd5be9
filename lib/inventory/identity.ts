import { createHash } from 'node:crypto';
import { canonicalJson } from '../model/collections/json';
import type { Probes } from '../model/probe/probe';
import { groupOf, type ObjectRef } from '../model/kubernetes/records';

type WorkloadName = Omit<ObjectRef, 'uid'>;

export function digest(value: unknown): string {
  return createHash('sha256').update(canonicalJson(value)).digest('hex').slice(0, 20);
}

/** By name, not UID, so that a link to a container outlives a redeploy. In files, by the file too. */
export function workloadKey(ref: WorkloadName): string {
  return `${ref.namespace}/${groupOf(ref)}/${ref.kind}/${ref.name}${ref.copy ? `#${ref.copy}` : ''}`;
}

export function containerId(sourceKey: string, workload: WorkloadName, container: string): string {
  return `${sourceKey}-${digest([workloadKey(workload), container])}`;
}

export function revisionOf(workloadUid: string, probes: Probes): string {
  return digest([workloadUid, probes]);
}
