import {
  everyContainer,
  isActive,
  type ContainerSpec,
  type EventRecord,
  type PodRecord,
  type WorkloadRecord,
} from '../model/kubernetes/records';
import type { OwnerLink, Replica, Workload, WorkloadContainer } from '../model/kubernetes/workload';
import { controlOf } from '../owners/control';
import { chainFrom, linkTo, type ObjectLookup } from './owner-chain';
import { containerId, revisionOf } from './identity';
import { workloadOfPod, topWorkloadOf, isReplicaSet, isVersion } from './ownership';
import { versionFinder } from './pod-version';

/** Every record that belongs to one workload. */
export interface WorkloadRecords {
  workloads: WorkloadRecord[];
  pods: { record: PodRecord; events: EventRecord[] }[];
  /** Those of the workloads. */
  events: EventRecord[];
  deletedPodEvents: EventRecord[];
}

function newestFirst(a: { createdAt: number; ref: { name: string } }, b: typeof a): number {
  return b.createdAt - a.createdAt || (a.ref.name < b.ref.name ? -1 : 1);
}

function oldestFirst(a: EventRecord, b: EventRecord): number {
  return a.lastAt - b.lastAt || (a.uid < b.uid ? -1 : 1);
}

function replicasOf(workload: Workload, name: string): Replica[] {
  return workload.pods.flatMap(({ record, outdated, events }) => {
    const spec = everyContainer(record.spec).find((container) => container.name === name);
    if (!spec) return [];
    return {
      pod: record,
      outdated,
      spec,
      status: record.statuses.find((status) => status.name === name) ?? null,
      events: events.filter(({ container }) => container === name || container === null),
    };
  });
}

function injectedContainers(workload: Workload, declared: ContainerSpec[]): ContainerSpec[] {
  // An outdated pod's extra container may simply have been taken out of the template.
  const current = workload.pods.find(({ record, outdated }) => !outdated && isActive(record));
  return (current ? everyContainer(current.record.spec) : []).filter(
    ({ name }) => !declared.some((spec) => spec.name === name),
  );
}

/** With the template of the object that it refers to, if it refers to one. */
function withTemplate(head: WorkloadRecord | undefined, lookup: ObjectLookup): WorkloadRecord | null {
  const holder = head?.templateRef && lookup.find(head.templateRef);
  return head && holder?.type === 'workload' ? { ...head, template: holder.template } : (head ?? null);
}

export function joinWorkload(sourceKey: string, members: WorkloadRecords, lookup: ObjectLookup): WorkloadContainer[] {
  const records = members.workloads.toSorted(newestFirst);
  const pods = members.pods.toSorted((a, b) => newestFirst(a.record, b.record));
  const head = withTemplate(
    records.find((record) => !isVersion(record)),
    lookup,
  );
  const versions = records.filter(isVersion);
  const newestPod = pods[0]?.record;
  const newestSet = versions.find(({ ref }) => isReplicaSet(ref));

  const podSpec = [head?.template, newestSet?.template, newestPod?.spec].find((spec) => spec?.containers.length);
  const ref = records[0] ? topWorkloadOf(head ?? records[0]) : newestPod && workloadOfPod(newestPod, undefined);
  if (!podSpec || !ref) return [];
  // An init container has no probes, and so is of interest only where it runs.
  const declared = newestPod ? everyContainer(podSpec) : podSpec.containers;

  const own: OwnerLink = head || ref.kind === 'Pod' ? { ref, record: head } : linkTo(ref, lookup);
  const chain = chainFrom(own, newestPod?.hints ?? {}, lookup);
  const direct = newestPod?.owner?.kind === ref.kind || newestPod?.isStatic ? null : newestPod?.owner;
  const versionOf = versionFinder(versions, head);
  const workload: Workload = {
    ref,
    record: head,
    versions,
    podSpec,
    ...lookup.relatedTo(ref, podSpec.traits?.labels ?? null),
    chain: direct ? [{ ref: direct, record: null }, ...chain] : chain,
    templateChain: head?.templateRef ? chainFrom(linkTo(head.templateRef, lookup), {}, lookup) : chain,
    events: members.events.toSorted(oldestFirst),
    deletedPodEvents: members.deletedPodEvents.toSorted(oldestFirst),
    pods: pods.map(({ record, events }) => ({
      record,
      events: events.toSorted(oldestFirst),
      ...versionOf(record),
    })),
  };
  return [...declared, ...injectedContainers(workload, declared)].map((spec) => {
    const container = {
      id: containerId(sourceKey, ref, spec.name),
      revision: revisionOf(ref.uid, spec.probes),
      workload,
      spec,
      injected: !declared.includes(spec),
      replicas: replicasOf(workload, spec.name),
    };
    return { ...container, control: controlOf(container, lookup.operators) };
  });
}
