import { groupOf, type ObjectRef } from '../model/records';
import type { OwnerAdapter } from './adapter';
import { controllerRevision } from './kinds/controller-revision';
import { cronJob } from './kinds/cron-job';
import { daemonSet } from './kinds/daemon-set';
import { deployment } from './kinds/deployment';
import { job } from './kinds/job';
import { replicaSet } from './kinds/replica-set';
import { statefulSet } from './kinds/stateful-set';

export const OWNER_ADAPTERS: readonly OwnerAdapter[] = [
  deployment,
  statefulSet,
  daemonSet,
  replicaSet,
  cronJob,
  job,
  controllerRevision,
];

/** By group and kind together: OpenKruise, for one, has a StatefulSet of its own. */
export function adapterFor(ref: Pick<ObjectRef, 'apiVersion' | 'kind'>): OwnerAdapter | undefined {
  return OWNER_ADAPTERS.find((adapter) => adapter.kind === ref.kind && groupOf(adapter) === groupOf(ref));
}
