import type { StoredChange } from '../history/stored-change';
import { ProbedeckError } from '../model/errors';
import { isSameCluster } from '../model/records';
import type { Source } from '../sources/source';

/** One file holds the records of every cluster, and rights in one cluster say nothing about another. */
export function requireMadeIn(
  source: Source,
  { cluster, context }: Pick<StoredChange, 'cluster' | 'context'>,
  what: 'change' | 'batch',
): void {
  const identity = source.identity();
  // Until the cluster has answered, the context's name is all there is to go by.
  if (identity ? isSameCluster(cluster, identity) : context === null || context === source.context) return;
  const message = `This ${what} was made on another cluster, or to other files. Open that source.`;
  throw new ProbedeckError('other-cluster', message);
}
