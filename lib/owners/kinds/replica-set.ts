import type { OwnerAdapter } from '../adapter';

export const replicaSet: OwnerAdapter = {
  apiVersion: 'apps/v1',
  kind: 'ReplicaSet',
  plural: 'replicasets',
  templatePath: ['spec', 'template'],
  readRollout: ({ spec, status }) => ({
    mode: 'on-delete',
    replicas: spec?.replicas ?? 1,
    readyReplicas: status?.readyReplicas ?? 0,
  }),
};
