import pMap from 'p-map';
import type { AssessedContainer } from '../../changes/lookup';
import { LatencyStore } from '../../history/latency-store';
import { MultiMap } from '../../model/collections/multimap';
import { isActive } from '../../model/kubernetes/records';
import type { Replica } from '../../model/kubernetes/workload';
import { PROBE_TYPES } from '../../model/probe/probe';
import type { NodeTotalsReader } from '../../sources/metrics/metrics-reader';
import { increaseOf, probeSeriesKey, type ProbeTotals } from '../../sources/metrics/probe-totals';
import { waitForTimeSlice } from '../../sources/time-slices';
import { isDisturbed } from '../../tuning/disturbance';
import type { LatencyTools, Rotation } from './rotation';
import { spanOf } from './replica-span';
import { runsSample } from './samples';

const NODES_IN_A_ROUND = 10;
const NODES_AT_ONCE = 4;
const CONTAINERS_IN_A_WRITE = 20;
/** Two servers' readings that are this close may have been answered in the other order. */
const OVERTAKE_MS = 60_000;

interface Reading extends ProbeTotals {
  at: number;
  /** When the container began that was last seen ready. */
  readyRun: number | null;
}

interface Placed extends AssessedContainer {
  replica: Replica;
}

function isStale(before: Reading, totals: ProbeTotals, at: number): boolean {
  const fell = totals.passed < before.passed || totals.failed < before.failed;
  return at <= before.at || (fell && at - before.at < OVERTAKE_MS);
}

/** Reads the kubelets in turn. Each reading is stored with the spans that it gave, so that nothing is counted twice. */
export class KubeletLatency implements Rotation {
  readonly #reader: NodeTotalsReader;
  readonly #tools: LatencyTools;
  readonly #store: LatencyStore;
  #triedAt = new Map<string, number>();

  constructor(reader: NodeTotalsReader, tools: LatencyTools) {
    this.#reader = reader;
    this.#tools = tools;
    this.#store = new LatencyStore(tools.database);
  }

  async read(extent: 'next' | 'all'): Promise<void> {
    const placed = this.#byNode();
    const at = Math.floor(this.#tools.source.now());
    this.#triedAt = new Map(placed.keys().map((node) => [node, this.#triedAt.get(node) ?? 0]));
    const due = [...this.#triedAt].sort(([, a], [, b]) => a - b).map(([node]) => node);
    const nodes = extent === 'all' ? due : due.slice(0, NODES_IN_A_ROUND);
    const failures: unknown[] = [];
    const readNode = async (node: string): Promise<void> => {
      if (this.#tools.signal.aborted) return;
      this.#triedAt.set(node, at);
      const totals = await this.#reader.readNode(node).catch((error: unknown) => void failures.push(error));
      for (const left = placed.get(node); totals && left.length > 0;) {
        await waitForTimeSlice();
        if (this.#tools.signal.aborted) return;
        this.#record(node, left.splice(0, CONTAINERS_IN_A_WRITE), totals, at);
      }
    };
    await pMap(nodes, readNode, { concurrency: NODES_AT_ONCE });
    if (failures.length > 0 && failures.length === nodes.length) throw failures[0];
  }

  #byNode(): MultiMap<string, Placed> {
    const placed = new MultiMap<string, Placed>();
    for (const { container, assessment } of this.#tools.rows()) {
      for (const replica of container.replicas)
        if (replica.pod.node && isActive(replica.pod)) placed.add(replica.pod.node, { container, assessment, replica });
    }
    return placed;
  }

  #record(node: string, placed: Placed[], totals: Map<string, ProbeTotals>, at: number): void {
    const { source, database } = this.#tools;
    const cluster = source.identity();
    if (!cluster) return;
    database.write(() => {
      // Those of pods that this server does not watch stay, for one that does.
      const readings = new Map([...this.#store.countersOf<Reading>(cluster, node)].filter(([key]) => totals.has(key)));
      for (const each of placed) this.#recordReplica(each, totals, readings, at);
      this.#store.saveCounters(cluster, node, at, readings);
    });
  }

  #recordReplica(placed: Placed, all: Map<string, ProbeTotals>, readings: Map<string, Reading>, at: number): void {
    const { container, assessment, replica } = placed;
    const { pod, spec, status } = replica;
    for (const probe of PROBE_TYPES) {
      const key = probeSeriesKey(pod.ref.namespace, pod.ref.name, spec.name, probe);
      const totals = all.get(key);
      // A StatefulSet's pod inherits its predecessor's name. A static pod has another UID in the API than on its node.
      if (!totals || (totals.podUid !== pod.ref.uid && !pod.isStatic)) continue;
      const before = readings.get(key)?.podUid === totals.podUid ? readings.get(key) : undefined;
      if (before && isStale(before, totals, at)) continue;
      readings.set(key, { ...totals, at, readyRun: status?.ready ? status.startedAt : (before?.readyRun ?? null) });
      if (isDisturbed(assessment) || !runsSample(container, replica, probe)) continue;
      const increase = {
        from: Math.min(at, before?.at ?? pod.createdAt),
        to: at,
        counts: increaseOf(before, totals),
        wasReady: Boolean(before?.readyRun) && before?.readyRun === status?.startedAt,
      };
      if (increase.counts.passed + increase.counts.failed === 0) continue;
      this.#tools.latency.add({ container, probe }, 'kubelet', spanOf(replica, probe, increase), at);
    }
  }
}
