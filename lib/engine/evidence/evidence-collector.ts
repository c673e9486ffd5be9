import type { Database } from '../../history/database';
import type { HistoryLimits } from '../../history/history-writer';
import { LogReader } from '../../measure/log-reader';
import { MetricsCache } from '../../measure/metrics-cache';
import { ProbeTester } from '../../measure/probe-tester';
import type { Replica, WorkloadContainer } from '../../model/kubernetes/workload';

import type { MetricsReader } from '../../sources/metrics/metrics-reader';
import type { Source } from '../../sources/source';
import { ContainerIndex } from '../indexes/container-index';
import { HistoryRecorder } from '../history/history-recorder';
import type { Config } from '../../config/config';
import type { Notifier } from '../notifier';

const LOGS_AT_ONCE = 5;
const PODS_MEASURED_EACH = 5;
/** A container stays measured for this long after someone had it on screen. */
const INTEREST_MS = 5 * 60_000;

export interface InquiryOptions {
  source: Source;
  config: Config;
  database: Database;
  limits: HistoryLimits;
  metrics: MetricsReader | null;
  readOnly: string | null;
  notifier: Notifier;
}

/** The index, joined to all that adds to its evidence: logs, metrics, tests and history. */
export class EvidenceCollector {
  readonly index: ContainerIndex;
  readonly recorder: HistoryRecorder;
  readonly tester: ProbeTester;
  readonly metrics: MetricsCache | null;
  readonly #logs: LogReader;
  readonly #notifier: Notifier;
  readonly #lookedAt = new Map<string, number>();

  constructor({ source, config, database, limits, metrics, readOnly, notifier }: InquiryOptions) {
    this.#notifier = notifier;
    this.#logs = new LogReader(source, (container) => this.index.reconsider(container));
    this.metrics = metrics && new MetricsCache(metrics);
    this.recorder = new HistoryRecorder(source, database, limits);
    this.tester = new ProbeTester({
      source,
      readOnly,
      latest: (id) => this.index.find(id)?.container,
      onChange: (namespace) => notifier.noteIn(namespace, 'tests'),
    });
    this.index = new ContainerIndex({
      source,
      config,
      inquire: (container) => ({
        metrics: (podUid) => this.metrics?.of(podUid, container.spec.name),
        past: this.recorder.pastOf(container),
        tests: this.tester.testsOf(container),
        ...this.#logs.of(container.id),
      }),
      onRecords: (container, former) => this.recorder.note(container, former),
      onChange: (namespace) => notifier.noteIn(namespace, 'containers'),
    });
  }

  noteInterest(containerId: string): void {
    if (this.metrics) this.#lookedAt.set(containerId, Date.now());
  }

  /** Resolves to how many logs it read. */
  readSomeLogs(): Promise<number> {
    return this.#logs.read(
      this.index.troubled().map(({ observation }) => observation),
      LOGS_AT_ONCE,
    );
  }

  /** For the containers whose change is being followed, those on screen, and those in trouble. */
  async readMetrics(followed: WorkloadContainer[]): Promise<void> {
    if (!this.metrics) return;
    for (const [id, at] of this.#lookedAt) if (Date.now() - at > INTEREST_MS) this.#lookedAt.delete(id);
    const onScreen = [...this.#lookedAt.keys()].flatMap((id) => this.index.find(id)?.container ?? []);
    const some = (replicas: Replica[]): Replica[] => replicas.slice(0, PODS_MEASURED_EACH);
    const { problem } = this.metrics;
    await this.metrics.read([
      ...[...followed, ...onScreen].flatMap(({ replicas }) => some(replicas)),
      ...this.index.troubled().flatMap(({ observation: { symptoms } }) => some(symptoms.map(({ replica }) => replica))),
    ]);
    if (problem !== this.metrics.problem) this.#notifier.note('status');
    for (const { workload } of onScreen) this.#notifier.noteIn(workload.ref.namespace, 'containers');
  }
}
