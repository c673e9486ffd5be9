import { groupOf, type ObjectRef } from '../model/kubernetes/records';
import type { OwnerAdapter } from './adapter';
import { argoRollout } from './kinds/argo-rollout';
import { barePod } from './kinds/bare-pod';
import { cloneSet } from './kinds/clone-set';
import { controllerRevision } from './kinds/controller-revision';
import { cronJob } from './kinds/cron-job';
import { daemonSet } from './kinds/daemon-set';
import { deployment } from './kinds/deployment';
import { deploymentConfig } from './kinds/deployment-config';
import { job } from './kinds/job';
import { podTemplate } from './kinds/pod-template';
import { replicaSet } from './kinds/replica-set';
import { replicationController } from './kinds/replication-controller';
import { statefulSet } from './kinds/stateful-set';

export const OWNER_ADAPTERS: readonly OwnerAdapter[] = [
  deployment,
  statefulSet,
  daemonSet,
  replicaSet,
  cronJob,
  job,
  controllerRevision,
  replicationController,
  podTemplate,
  argoRollout,
  cloneSet,
  deploymentConfig,
  barePod,
];

/** By group and kind together: OpenKruise, for one, has a StatefulSet of its own. */
export function adapterFor(ref: Pick<ObjectRef, 'apiVersion' | 'kind'>): OwnerAdapter | undefined {
  return OWNER_ADAPTERS.find((adapter) => adapter.kind === ref.kind && groupOf(adapter) === groupOf(ref));
}

/** No tool can merge a custom resource's lists by name, unless it applies on the server. */
export function isCustomResource(ref: Pick<ObjectRef, 'apiVersion' | 'kind'>): boolean {
  const adapter = adapterFor(ref);
  return !adapter || adapter.custom === true;
}
