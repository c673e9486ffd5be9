import { formatPath, valueAt } from '../../model/json';
import type { Manifest } from '../../model/manifest';
import { isOfKind, type OwnerRecord } from '../../model/records';
import { OPERATORS } from '../../owners/operator-registry';
import { deployerOf } from '../../owners/tool-registry';
import { readMetadata, type KindRef } from './metadata';

/** Nothing of its spec is kept: a change reads that afresh. */
export function slimOwner(kind: KindRef, manifest: Manifest): OwnerRecord {
  const base = readMetadata(kind, manifest);
  const pauses = OPERATORS.find((operator) => isOfKind(kind, operator))?.pauses;
  const [path] = pauses?.find(([setting, value]) => valueAt(manifest, setting) === value) ?? [];
  return {
    type: 'owner',
    ...base,
    generation: manifest.metadata.generation ?? 0,
    deployer: deployerOf(manifest, base.ref),
    pausedBy: path ? formatPath(path) : null,
  };
}
