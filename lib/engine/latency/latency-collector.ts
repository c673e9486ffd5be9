import type { Database } from '../../history/database';
import { isProbedeckError } from '../../model/api/errors';
import { PROBE_TYPES } from '../../model/probe/probe';
import type { MetricsReader } from '../../sources/metrics/metrics-reader';
import type { ContainerIndex } from '../indexes/container-index';
import type { Row } from '../indexes/row';
import type { Notifier } from '../notifier';
import { KubeletLatency } from './kubelet-latency';
import { PrometheusLatency } from './prometheus-latency';
import type { LatencyTools, Rotation } from './rotation';

interface LatencyCollectorOptions extends Omit<LatencyTools, 'rows'> {
  metrics: MetricsReader;
  index: ContainerIndex;
  notifier: Notifier;
}

/** Reads the latency of every container's probes from the metrics, whether anyone looks at it or not. */
export class LatencyCollector {
  problem: string | null = null;
  readonly #database: Database;
  readonly #notifier: Notifier;
  readonly #rotation: Rotation;

  constructor({ metrics: { totals }, index, notifier, ...tools }: LatencyCollectorOptions) {
    const all = index.keep(new Set<Row>());
    const rows = (): Row[] => {
      index.refresh();
      return [...all].filter(({ container }) => PROBE_TYPES.some((type) => container.spec.probes[type]));
    };
    this.#database = tools.database;
    this.#notifier = notifier;
    this.#rotation =
      totals.kind === 'kubelet'
        ? new KubeletLatency(totals, { ...tools, rows })
        : new PrometheusLatency(totals, { ...tools, rows });
  }

  async read(extent: 'next' | 'all'): Promise<void> {
    if (this.#database.problem) return;
    const before = this.problem;
    try {
      await this.#rotation.read(extent);
      this.problem = null;
    } catch (error) {
      if (!isProbedeckError(error)) throw error;
      this.problem = error.message;
    }
    if (this.problem !== before) this.#notifier.note('status');
  }
}
