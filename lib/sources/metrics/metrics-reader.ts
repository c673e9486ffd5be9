import type { ReplicaMetrics } from '../../model/kubernetes/metrics';
import type { PodRecord } from '../../model/kubernetes/records';
import type { ProbeTotals } from './probe-totals';

export type MeasuredPod = Pick<PodRecord, 'ref' | 'node'>;

export interface PodSelection {
  namespace: string;
  /** A regular expression for the whole name. */
  pattern: string;
}

export interface TimedTotals extends ProbeTotals {
  at: number;
  /** They are the last that were scraped in this long before `at`. */
  stepMs: number;
}

/** Each gives totals by `probeSeriesKey`. */
export interface NodeTotalsReader {
  kind: 'kubelet';
  readNode(node: string): Promise<Map<string, ProbeTotals>>;
}

export interface PastTotalsReader {
  kind: 'prometheus';
  /** Oldest first: at both ends, and at steps between them that get shorter towards `to`. */
  readBetween(pods: PodSelection[], from: number, to: number): Promise<Map<string, TimedTotals[]>>;
}

/** Every read rejects with a ProbedeckError. */
export interface MetricsReader {
  /** By `replicaKey`, for these pods alone. */
  read(pods: MeasuredPod[]): Promise<Map<string, ReplicaMetrics>>;
  totals: NodeTotalsReader | PastTotalsReader;
}
