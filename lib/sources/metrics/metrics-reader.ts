import type { ReplicaMetrics } from '../../model/kubernetes/metrics';
import type { PodRecord } from '../../model/kubernetes/records';

export type MeasuredPod = Pick<PodRecord, 'ref' | 'node'>;

export interface MetricsReader {
  /** By `replicaKey`, for these pods alone. Rejects with a ProbedeckError. */
  read(pods: MeasuredPod[]): Promise<Map<string, ReplicaMetrics>>;
}
