import type { Manifest } from '../../model/kubernetes/manifest';
import type { OwnerRecord } from '../../model/kubernetes/records';
import { pauseOf } from '../../owners/pauses';
import { deployerOf } from '../../owners/tool-registry';
import { readMetadata, type KindRef } from './metadata';

/** Nothing of its spec is kept: a change reads that afresh. */
export function slimOwner(kind: KindRef, manifest: Manifest): OwnerRecord {
  const base = readMetadata(kind, manifest);
  return {
    type: 'owner',
    ...base,
    generation: manifest.metadata.generation ?? 0,
    deployer: deployerOf(manifest, base.ref),
    pausedBy: pauseOf(kind, manifest),
  };
}
