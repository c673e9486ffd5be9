import { replicaCounts, type OwnerAdapter } from '../adapter';

export const statefulSet: OwnerAdapter = {
  apiVersion: 'apps/v1',
  kind: 'StatefulSet',
  plural: 'statefulsets',
  templatePath: ['spec', 'template'],
  readRollout(manifest) {
    const { spec, status } = manifest;
    const { replicas, readyReplicas } = replicaCounts(manifest);
    const partition = spec?.updateStrategy?.rollingUpdate?.partition ?? 0;
    const order = spec?.podManagementPolicy === 'Parallel' ? 'rolling' : 'ordered';
    return {
      mode: spec?.updateStrategy?.type === 'OnDelete' ? 'on-delete' : order,
      replicas,
      readyReplicas,
      // A StatefulSet never surges: a pod goes before its replacement starts.
      allAtOnce: replicas === 1 && partition === 0,
      partition,
      revision: status?.updateRevision ?? null,
    };
  },
};
