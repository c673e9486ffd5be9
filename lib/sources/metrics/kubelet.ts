import pMap from 'p-map';
import { nextCpuReading, recentIncreases, type CpuReading } from './cpu-periods';
import { parseExposition } from './exposition';
import type { MetricsReader } from './metrics-reader';
import { toProbeTotals } from './probe-totals';
import { toReplicaMetrics } from './replica-metrics';
import { CPU_SERIES, MEMORY_SERIES, PROBE_SERIES, type MetricSample } from './series';

const MAX_NODES = 20;
const NODES_AT_ONCE = 4;

/**
 * `readNodePath` gets a path from a node's kubelet, and rejects with a ProbedeckError.
 * Only the first `MAX_NODES` nodes are read, so the pods that matter most should come first.
 */
export function kubeletReader(readNodePath: (node: string, path: string) => Promise<string>): MetricsReader {
  const cpuReadings = new Map<string, CpuReading>();

  async function readCadvisor(node: string): Promise<MetricSample[]> {
    // Some kubelets serve no cAdvisor metrics, which leaves only throttling and memory use unknown.
    const text = await readNodePath(node, 'metrics/cadvisor').catch(() => null);
    if (text === null) return [];
    const samples = parseExposition(text, [...Object.values(CPU_SERIES), MEMORY_SERIES]);
    const reading = nextCpuReading(samples, cpuReadings.get(node));
    cpuReadings.set(node, reading);
    return [...recentIncreases(reading), ...samples.filter(({ name }) => name === MEMORY_SERIES)];
  }

  async function readProbes(node: string): Promise<MetricSample[]> {
    return parseExposition(await readNodePath(node, 'metrics/probes'), Object.values(PROBE_SERIES));
  }

  async function readNode(node: string): Promise<MetricSample[]> {
    return (await readProbes(node)).concat(await readCadvisor(node));
  }

  return {
    totals: { kind: 'kubelet', readNode: async (node) => toProbeTotals(await readProbes(node)) },
    async read(pods) {
      const nodes = [...new Set(pods.flatMap(({ node }) => node ?? []))].slice(0, MAX_NODES);
      for (const node of cpuReadings.keys()) if (!nodes.includes(node)) cpuReadings.delete(node);

      const failures: unknown[] = [];
      const readOrSkip = (node: string): Promise<MetricSample[]> =>
        readNode(node).catch((error: unknown) => {
          failures.push(error);
          return [];
        });
      const samples = await pMap(nodes, readOrSkip, { concurrency: NODES_AT_ONCE });

      if (failures.length > 0 && failures.length === nodes.length) throw failures[0];
      return toReplicaMetrics(pods, samples.flat());
    },
  };
}
