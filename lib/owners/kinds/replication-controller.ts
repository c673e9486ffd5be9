import type { OwnerAdapter } from '../adapter';
import { replicaSet } from './replica-set';

/** The ReplicaSet's forerunner, which a DeploymentConfig still uses. */
export const replicationController: OwnerAdapter = {
  apiVersion: 'v1',
  kind: 'ReplicationController',
  templatePath: replicaSet.templatePath,
  readRollout: replicaSet.readRollout,
};
