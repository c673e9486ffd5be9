import { isActive, type ContainerSpec, type EventRecord, type PodRecord, type WorkloadRecord } from '../model/records';
import type { Replica, Workload, WorkloadContainer } from '../model/workload';
import { containerId, revisionOf } from './identity';
import { homeOfPod, homeOfWorkload, isVersion } from './ownership';
import { isOutdated, templateOfPod } from './pod-version';

/** Every record that belongs to one workload. */
export interface Members {
  workloads: WorkloadRecord[];
  pods: { record: PodRecord; events: EventRecord[] }[];
}

function newestFirst(a: { createdAt: number; ref: { name: string } }, b: typeof a): number {
  return b.createdAt - a.createdAt || (a.ref.name < b.ref.name ? -1 : 1);
}

function oldestFirst(a: EventRecord, b: EventRecord): number {
  return a.lastAt - b.lastAt || (a.uid < b.uid ? -1 : 1);
}

function replicasOf(workload: Workload, name: string): Replica[] {
  return workload.pods.flatMap(({ record, outdated, events }) => {
    const spec = record.spec.containers.find((container) => container.name === name);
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
  return (current?.record.spec.containers ?? []).filter(({ name }) => !declared.some((spec) => spec.name === name));
}

export function joinWorkload(sourceKey: string, members: Members): WorkloadContainer[] {
  const records = members.workloads.toSorted(newestFirst);
  const pods = members.pods.toSorted((a, b) => newestFirst(a.record, b.record));
  const head = records.find((record) => !isVersion(record)) ?? null;
  const versions = records.filter(isVersion);
  const newestPod = pods[0]?.record;
  const newestSet = versions.find(({ ref }) => ref.kind === 'ReplicaSet');

  const declared = (head ?? newestSet)?.template.containers ?? newestPod?.spec.containers;
  const ref = records[0] ? homeOfWorkload(head ?? records[0]) : newestPod && homeOfPod(newestPod, undefined);
  if (!declared || !ref) return [];

  const direct = newestPod?.owner?.kind === ref.kind || newestPod?.isStatic ? null : newestPod?.owner;
  const workload: Workload = {
    ref,
    record: head,
    versions,
    chain: [direct, ref, head?.owner].filter((link) => !!link),
    pods: pods.map(({ record, events }) => {
      const template = templateOfPod(record, versions);
      return {
        record,
        events: events.toSorted(oldestFirst),
        template,
        outdated: head !== null && isOutdated(record, template, head),
      };
    }),
  };

  return [...declared, ...injectedContainers(workload, declared)].map((spec) => ({
    id: containerId(sourceKey, ref, spec.name),
    revision: revisionOf(ref.uid, spec.probes),
    workload,
    spec,
    injected: !declared.includes(spec),
    replicas: replicasOf(workload, spec.name),
  }));
}
