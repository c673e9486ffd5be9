import type { OwnerAdapter } from '../adapter';

export const statefulSet: OwnerAdapter = {
  apiVersion: 'apps/v1',
  kind: 'StatefulSet',
  plural: 'statefulsets',
  templatePath: ['spec', 'template'],
  readRollout({ spec, status }) {
    const replicas = spec?.replicas ?? 1;
    const partition = spec?.updateStrategy?.rollingUpdate?.partition ?? 0;
    const order = spec?.podManagementPolicy === 'Parallel' ? 'rolling' : 'ordered';
    return {
      mode: spec?.updateStrategy?.type === 'OnDelete' ? 'on-delete' : order,
      replicas,
      readyReplicas: status?.readyReplicas ?? 0,
      // A StatefulSet never surges: a pod goes before its replacement starts.
      allAtOnce: replicas === 1 && partition === 0,
      partition,
      revision: status?.updateRevision ?? null,
    };
  },
};
