import { isOfKind, type ObjectRef, type PodRecord, type WorkloadRecord } from '../model/kubernetes/records';

const REPLICA_SET = { group: 'apps', kind: 'ReplicaSet' };
const CRON_JOB = { group: 'batch', kind: 'CronJob' };

/** It keeps a number of pods of one template. */
export function isReplicaSet({ kind }: ObjectRef): boolean {
  return kind === 'ReplicaSet' || kind === 'ReplicationController';
}

/** Whether the record is one version or one run of its owner, rather than a workload in its own right. */
export function isVersion({ ref, owner }: WorkloadRecord): boolean {
  if (ref.kind === 'ControllerRevision' || ref.kind === 'PodTemplate') return true;
  return owner !== null && (isReplicaSet(ref) || (ref.kind === 'Job' && isOfKind(owner, CRON_JOB)));
}

export function topWorkloadOf(record: WorkloadRecord): ObjectRef {
  return isVersion(record) && record.ref.kind !== 'PodTemplate' ? (record.owner ?? record.ref) : record.ref;
}

/** The workload whose row a pod belongs in. `ownerRecord` is the pod's own owner, if that has been seen. */
export function workloadOfPod(pod: PodRecord, ownerRecord: WorkloadRecord | undefined): ObjectRef {
  const { owner, revision } = pod;
  if (!owner || pod.isStatic) return pod.ref;
  if (ownerRecord) return topWorkloadOf(ownerRecord);
  // The ReplicaSet may be forbidden, or left out of a dump. Its name still gives the Deployment's.
  const suffix = `-${revision.templateHash}`;
  if (isOfKind(owner, REPLICA_SET) && revision.templateHash && owner.name.endsWith(suffix)) {
    return { ...owner, kind: 'Deployment', name: owner.name.slice(0, -suffix.length), uid: '' };
  }
  return owner;
}
