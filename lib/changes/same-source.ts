import type { StoredChange } from '../history/stored-change';
import { ProbedeckError } from '../model/api/errors';
import { isSameCluster } from '../model/kubernetes/records';
import type { Source } from '../sources/source';

type Made = Pick<StoredChange, 'cluster' | 'context'>;

/** One file holds the records of every source. Null if this one is from the source given. */
export function whyOtherSource(source: Source, { cluster, context }: Made, what: 'change' | 'batch'): string | null {
  const identity = source.identity();
  // Until the cluster has responded, the context's name is all there is to go by.
  if (identity ? isSameCluster(cluster, identity) : context === source.context) return null;
  return `This ${what} was made on another cluster, or to other files. Open that source.`;
}

export function requireSameSource(source: Source, made: Made, what: 'change' | 'batch'): void {
  const reason = whyOtherSource(source, made, what);
  if (reason) throw new ProbedeckError('other-cluster', reason);
}
