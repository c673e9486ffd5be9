import { messageOf } from '../model/api/errors';
import { replicaKey, type ReplicaMetrics } from '../model/kubernetes/metrics';
import { isActive } from '../model/kubernetes/records';
import type { Replica } from '../model/kubernetes/workload';
import type { MetricsReader } from '../sources/metrics/metrics-reader';

const MAX_PODS = 200;

/** The latest metrics of the pods that matter now. Viewers read it, and add no request. */
export class MetricsCache {
  problem: string | null = null;
  readonly #reader: MetricsReader;
  #latest = new Map<string, ReplicaMetrics>();

  constructor(reader: MetricsReader) {
    this.#reader = reader;
  }

  of(podUid: string, container: string): ReplicaMetrics | undefined {
    return this.#latest.get(replicaKey(podUid, container));
  }

  /** Those that matter most come first. */
  async read(replicas: Replica[]): Promise<void> {
    const pods = [...new Set(replicas.map(({ pod }) => pod))].filter(isActive).slice(0, MAX_PODS);
    try {
      this.#latest = await this.#reader.read(pods);
      if (pods.length > 0) this.problem = null;
    } catch (error) {
      // Stale counters would look like probes that no longer fail.
      this.#latest = new Map();
      this.problem = messageOf(error);
    }
  }
}
