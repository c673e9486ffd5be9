import type { WorkloadManifest } from '../model/kubernetes/manifest';
import type { Rollout } from '../model/kubernetes/records';

/** What is known about one kind of object that holds a pod template. */
export interface OwnerAdapter {
  apiVersion: string;
  kind: string;
  /** Absent for a kind that is found by discovery, and that is not reported where it is absent or forbidden. */
  plural?: string;
  /** A custom resource: it takes no strategic merge patch, and the API server fills in no defaults. */
  custom?: boolean;
  /** In a cluster, no object of this kind holds a template. */
  onlyInFiles?: boolean;
  templatePath: readonly string[];
  /** How a change to the template reaches pods. What is left out is as for an owner that replaces none. */
  readRollout(manifest: WorkloadManifest): Partial<Rollout>;
  /** Why this object cannot be patched, and what to do instead. */
  lock?(manifest: WorkloadManifest): string | null;
}

/** For a kind with `spec.replicas`. */
export function replicaCounts({ spec, status }: WorkloadManifest): { replicas: number; readyReplicas: number } {
  return { replicas: spec?.replicas ?? 1, readyReplicas: status?.readyReplicas ?? 0 };
}
