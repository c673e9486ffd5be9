import type { StoredBatch } from '../history/batch-store';
import type { StoredChange } from '../history/stored-change';
import type { Risk } from '../model/api/change';
import { ProbedeckError } from '../model/api/errors';
import { ALL_NAMESPACES, type ReadPermission, type Viewer } from '../model/api/people';
import { uniqueBy } from '../model/collections/some';
import { isSameCluster, type ClusterIdentity, type ObjectRef } from '../model/kubernetes/records';
import type { WorkloadContainer } from '../model/kubernetes/workload';
import { TEST_PERMISSIONS, type TestRoute } from '../model/probe/test-route';

// Who may see what is stored.

const ROWS_AT_ONCE = 100;
const WITHOUT_DETAILS: Partial<Record<Risk['code'], string>> = {
  'no-room': 'The cluster may have no room for the new pods.',
  autoscaler: 'An autoscaler may react to this change.',
};

/** A person's permissions were reviewed by one cluster, and say nothing of a namespace of the same name in another. */
function isReviewed(viewer: Viewer, here: ClusterIdentity | null, there: ClusterIdentity): boolean {
  return !viewer.identity || (here !== null && isSameCluster(there, here));
}

export function namespacesOfChange({ steps, alsoReaches }: StoredChange): string[] {
  return [steps[0].target.namespace, ...alsoReaches];
}

export function namespacesOfBatch({ items }: StoredBatch): string[] {
  return [...new Set(items.flatMap(({ target, alsoReaches }) => [target.namespace, ...alsoReaches]))];
}

export function seesReachOf(viewer: Viewer, change: StoredChange): boolean {
  return namespacesOfChange(change).every((name) => viewer.canSee(name));
}

export function seesChange(viewer: Viewer, here: ClusterIdentity | null, change: StoredChange): boolean {
  return isReviewed(viewer, here, change.cluster) && seesReachOf(viewer, change);
}

export function seesBatch(viewer: Viewer, here: ClusterIdentity | null, batch: StoredBatch): boolean {
  return isReviewed(viewer, here, batch.cluster) && namespacesOfBatch(batch).every((name) => viewer.canSee(name));
}

/** Throws for a change whose reach the actor could not be shown. */
export function otherNamespacesReached(actor: Viewer, target: ObjectRef, reached: WorkloadContainer[]): string[] {
  const { kind, name, namespace } = target;
  const all = new Set(reached.map(({ workload }) => workload.ref.namespace));
  all.delete(namespace);
  if ([...all].every((other) => actor.canSee(other))) return [...all];
  throw new ProbedeckError('forbidden', `This setting of ${kind} ${name} also covers workloads that you may not see.`);
}

/** A verdict that was stored cannot be worked out again from less, so it takes the right to all that it may rest on. */
export function seesVerdicts(
  viewer: Viewer,
  namespaces: string[],
  { mayBlameNode, testRoutes }: { mayBlameNode: boolean; testRoutes: TestRoute[] },
): boolean {
  const needed: ReadPermission[] = ['logs', 'events', ...testRoutes.map((route) => TEST_PERMISSIONS[route])];
  const seesNodes = viewer.canSee(ALL_NAMESPACES) && viewer.canSee(ALL_NAMESPACES, 'nodes');
  return (
    (seesNodes || !mayBlameNode) &&
    namespaces.every((name) => needed.every((permission) => viewer.canSee(name, permission)))
  );
}

/** The details come from quotas, nodes and autoscalers, which were read with the permissions of the change's maker. */
export function visibleRisks({ identity }: Viewer, change: StoredChange): Risk[] {
  if (!identity || identity.name === change.identity?.name) return change.risks;
  const risks = change.risks.map(({ code, message }) => ({ code, message: WITHOUT_DETAILS[code] ?? message }));
  return uniqueBy(risks, ({ message }) => message);
}

/** A full page of what is visible, so that neither a short page nor its cursor reveals the rest. */
export function visiblePage<Stored extends { id: string }>(
  read: (before: string | undefined, limit: number) => Stored[],
  isVisible: (stored: Stored) => boolean,
  { cursor, limit }: { cursor?: string; limit: number },
): { page: Stored[]; next: string | null } {
  const visible: Stored[] = [];
  for (let before = cursor, wanted = limit + 1; visible.length <= limit; wanted = ROWS_AT_ONCE) {
    const rows = read(before, wanted);
    visible.push(...rows.filter(isVisible));
    if (rows.length < wanted) break;
    before = rows.at(-1)?.id;
  }
  const page = visible.slice(0, limit);
  return { page, next: visible.length > limit ? (page.at(-1)?.id ?? null) : null };
}
