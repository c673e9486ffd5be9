import { shellQuote } from '../text/shell';
import { groupOf, type ObjectRef, type WorkloadRecord } from './records';
import type { Workload } from './workload';

/** A ReplicaSet or ControllerRevision, with its number in `kubectl rollout history`. */
export type Revision = WorkloadRecord & { sequence: number };

/** What was seen of one revision's pods. Each is null until it has been seen. */
export interface RevisionHealth {
  /** When the pods that were last seen healthy had become ready. */
  readySince: number | null;
  healthyAt: number | null;
  failedAt: number | null;
}

const KINDS = ['Deployment', 'StatefulSet', 'DaemonSet'];

export function hasRevisions(ref: ObjectRef): boolean {
  return groupOf(ref) === 'apps' && KINDS.includes(ref.kind);
}

/** Newest first. */
export function revisionsOf({ ref, versions }: Workload): Revision[] {
  return versions
    .filter((version): version is Revision => version.sequence !== null && version.owner?.uid === ref.uid)
    .sort((a, b) => b.sequence - a.sequence);
}

/** Null for a workload that may be rolled back. */
export function whyNoRollback({ ref, chain }: Workload): string | null {
  if (!hasRevisions(ref))
    return `Only a Deployment, StatefulSet or DaemonSet can be rolled back, and ${ref.name} is a ${ref.kind}.`;
  // An owner in the core group, such as a ConfigMap, reconciles nothing.
  const owner = chain
    .slice(chain.findIndex((link) => link.ref.kind === ref.kind) + 1)
    .find((link) => groupOf(link.ref) !== '')?.ref;
  return owner
    ? `${owner.kind} ${owner.name} owns ${ref.kind} ${ref.name}, and its operator would revert a rollback. Change that ${owner.kind} instead.`
    : null;
}

/** `revision` is a number, or a shell expression that gives one. */
export function rollbackCommand(
  kubectlFlags: string[],
  { kind, namespace, name }: ObjectRef,
  revision: number | string,
): string {
  const words = ['-n', namespace, 'rollout', 'undo', `${kind.toLowerCase()}/${name}`];
  return `${['kubectl', ...kubectlFlags, ...words].map(shellQuote).join(' ')} --to-revision=${revision}`;
}
