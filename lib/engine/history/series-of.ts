import type { SeriesName } from '../../history/series';
import { workloadKey } from '../../inventory/identity';
import type { WorkloadContainer } from '../../model/kubernetes/workload';
import type { Source } from '../../sources/source';

/** The name that a container's history is stored under. */
export function seriesOf(source: Source, { workload, spec }: WorkloadContainer): SeriesName {
  const cluster = source.identity();
  if (!cluster) throw new Error('A source gave records before it knew its cluster');
  return { cluster, container: `${workloadKey(workload.ref)}/${spec.name}` };
}
