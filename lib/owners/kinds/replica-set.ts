import { replicaCounts, type OwnerAdapter } from '../adapter';

export const replicaSet: OwnerAdapter = {
  apiVersion: 'apps/v1',
  kind: 'ReplicaSet',
  plural: 'replicasets',
  templatePath: ['spec', 'template'],
  readRollout: (manifest) => ({ mode: 'on-delete', ...replicaCounts(manifest) }),
};
