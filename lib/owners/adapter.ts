import type { WorkloadManifest } from '../model/manifest';
import type { ObjectRef, Rollout } from '../model/records';

/** What is known about one kind of object that holds a pod template. */
export interface OwnerAdapter {
  apiVersion: string;
  kind: string;
  plural: string;
  templatePath: readonly string[];
  /** How a change to the template reaches pods. What is left out is as for an owner that replaces none. */
  readRollout(manifest: WorkloadManifest): Partial<Rollout>;
  /** Why no object of this kind can be patched, and what to do instead. */
  lock?(ref: ObjectRef): string;
}
