import { groupOf, type ObjectRef, type PodRecord, type WorkloadRecord } from '../model/records';

function is(ref: ObjectRef, group: string, kind: string): boolean {
  return ref.kind === kind && groupOf(ref) === group;
}

/** Whether the record is one version or one run of its owner, rather than a workload in its own right. */
export function isVersion({ ref, owner }: WorkloadRecord): boolean {
  if (ref.kind === 'ControllerRevision') return true;
  return owner !== null && (ref.kind === 'ReplicaSet' || (ref.kind === 'Job' && is(owner, 'batch', 'CronJob')));
}

export function homeOfWorkload(record: WorkloadRecord): ObjectRef {
  return isVersion(record) ? (record.owner ?? record.ref) : record.ref;
}

/** The workload whose row a pod belongs in. `ownerRecord` is the pod's own owner, if that has been seen. */
export function homeOfPod(pod: PodRecord, ownerRecord: WorkloadRecord | undefined): ObjectRef {
  const { owner, revision } = pod;
  if (!owner || pod.isStatic) return pod.ref;
  if (ownerRecord) return homeOfWorkload(ownerRecord);
  // The ReplicaSet may be forbidden, or left out of a dump. Its name still gives the Deployment's.
  const suffix = `-${revision.templateHash}`;
  if (is(owner, 'apps', 'ReplicaSet') && revision.templateHash && owner.name.endsWith(suffix)) {
    return { ...owner, kind: 'Deployment', name: owner.name.slice(0, -suffix.length), uid: '' };
  }
  return owner;
}
