import type { MetricsReader } from './metrics-reader';
import { PrometheusClient } from './prometheus-client';
import type { PasswordSources } from './prometheus-login';
import { memoryQuery, probesQuery, recentIncreaseQuery } from './promql';
import { toReplicaMetrics } from './replica-metrics';
import { CPU_SERIES } from './series';

/** Four queries a read, however many pods. Throws at once when the URL is of no use. */
export function prometheusReader(url: string, password: PasswordSources = {}): MetricsReader {
  const client = new PrometheusClient(url, password);
  return {
    async read(pods) {
      if (pods.length === 0) return new Map();
      const increases = Object.values(CPU_SERIES).map(async (name) => {
        const samples = await client.query(recentIncreaseQuery(name, pods));
        // PromQL's functions drop the name.
        return samples.map((sample) => ({ ...sample, name }));
      });
      const answers = await Promise.all([
        client.query(probesQuery(pods)),
        client.query(memoryQuery(pods)),
        ...increases,
      ]);
      return toReplicaMetrics(pods, answers.flat());
    },
  };
}
