import type { MetricsReader } from './metrics-reader';
import { PrometheusClient } from './prometheus-client';
import { readTotalsBetween } from './prometheus-history';
import type { PrometheusAccess } from './prometheus-login';
import { memoryQuery, probesQuery, recentIncreaseQuery, selectPods } from './promql';
import { toReplicaMetrics } from './replica-metrics';
import { CPU_SERIES } from './series';

/** Four queries a read, however many pods. Throws at once when the URL is of no use. */
export function prometheusReader(url: string, access: PrometheusAccess = {}): MetricsReader {
  const client = new PrometheusClient(url, access);
  return {
    totals: { kind: 'prometheus', readBetween: (pods, from, to) => readTotalsBetween(client, pods, from, to) },
    async read(pods) {
      if (pods.length === 0) return new Map();
      const selected = selectPods(pods);
      const increases = Object.values(CPU_SERIES).map(async (name) => {
        const samples = await client.query(recentIncreaseQuery(name, selected));
        // PromQL's functions drop the name.
        return samples.map((sample) => ({ ...sample, name }));
      });
      const answers = await Promise.all([
        client.query(probesQuery(selected)),
        client.query(memoryQuery(selected)),
        ...increases,
      ]);
      return toReplicaMetrics(pods, answers.flat());
    },
  };
}
