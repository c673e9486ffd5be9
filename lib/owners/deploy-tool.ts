import type { RevertForecast } from '../model/api/change';
import type { FieldPath } from '../model/collections/json';
import type { Manifest } from '../model/kubernetes/manifest';
import type { Deployer, GroupKind, ObjectRef } from '../model/kubernetes/records';

/** The fields that a change writes, and the object as it is before. */
export interface PendingWrite {
  manifest: Manifest;
  paths: FieldPath[];
}

/** What is known about one tool that deploys objects. */
export interface DeployTool {
  name: string;
  /** Null for an object that does not carry its markers. */
  recognise(manifest: Manifest, ref: ObjectRef): Partial<Deployer> | null;
  /** The kind of object that `Deployer.name` names, where its settings decide. */
  settings?: GroupKind & { usualNamespaces?: readonly string[] };
  /** `settings` is null where that object cannot be found or may not be read, and `write` before there is an edit. */
  forecast(
    deployer: Deployer,
    settings: Manifest | null,
    target: ObjectRef,
    write: PendingWrite | null,
  ): Omit<RevertForecast, 'by'>;
  /** It lays its manifest over the live object, so that a handler which it does not know stays. */
  overlays: boolean;
  /** For a strict manager: what runs next, and how that is told to win a conflict. */
  conflict?: { deploy: string; force: string };
}

export function hasManager({ metadata }: Manifest, name: string, operation?: 'Apply'): boolean {
  const entries = metadata.managedFields ?? [];
  return entries.some((entry) => entry.manager === name && (!operation || entry.operation === operation));
}
