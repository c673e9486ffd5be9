import type { Manifest } from '../../model/kubernetes/manifest';
import type { ObjectRef, OwnerRecord } from '../../model/kubernetes/records';
import { hintsOf } from '../../owners/hints';

/** Kubernetes' own limit for an event's reason. It sets none for a container's. */
export const MAX_REASON_LENGTH = 128;
/** The kubelet's own limit for a termination message. */
export const MAX_MESSAGE_LENGTH = 4096;

export type KindRef = Pick<ObjectRef, 'apiVersion' | 'kind'>;

export function parseTime(timestamp: string | null | undefined): number | null {
  const time = Date.parse(timestamp ?? '');
  // A container that never ran has the epoch for its start.
  return time > 0 ? time : null;
}

export function readMetadata(
  { apiVersion, kind }: KindRef,
  manifest: Manifest,
): Pick<OwnerRecord, 'ref' | 'owner' | 'createdAt' | 'hints'> {
  const { metadata } = manifest;
  const namespace = metadata.namespace || 'default';
  const owners = metadata.ownerReferences ?? [];
  // Some operators, Strimzi among them, do not mark their one reference as the controller.
  const owner = owners.find(({ controller }) => controller) ?? (owners.length === 1 ? owners[0] : undefined);
  return {
    // A manifest that was never applied has no UID.
    ref: {
      apiVersion,
      kind,
      namespace,
      name: metadata.name,
      uid: metadata.uid || `${namespace}/${kind}/${metadata.name}`,
    },
    owner: owner
      ? { apiVersion: owner.apiVersion, kind: owner.kind, namespace, name: owner.name, uid: owner.uid }
      : null,
    createdAt: parseTime(metadata.creationTimestamp) ?? 0,
    hints: hintsOf(manifest),
  };
}
