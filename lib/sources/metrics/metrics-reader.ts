import type { ReplicaMetrics } from '../../model/kubernetes/metrics';
import type { PodRecord } from '../../model/kubernetes/records';
import type { ProbeTotals } from './probe-totals';

export type MeasuredPod = Pick<PodRecord, 'ref' | 'node'>;

export interface NodeTotalsReader {
  /** By `probeSeriesKey`, for all pods of the node. */
  readNode(node: string): Promise<Map<string, ProbeTotals>>;
}

export interface MetricsReader {
  totals?: NodeTotalsReader;
  /** By `replicaKey`, for these pods alone. Rejects with a ProbedeckError. */
  read(pods: MeasuredPod[]): Promise<Map<string, ReplicaMetrics>>;
}
