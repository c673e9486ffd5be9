import type { Database } from '../../history/database';
import { LogReader } from '../../measure/log-reader';
import { MetricsCache } from '../../measure/metrics-cache';
import { ProbeTester } from '../../measure/probe-tester';
import type { WorkloadContainer } from '../../model/kubernetes/workload';
import type { Evidence } from '../../model/probe/evidence';
import type { MetricsReader } from '../../sources/metrics/metrics-reader';
import type { Source } from '../../sources/source';
import type { TriageContext } from '../../triage/context';
import type { HistoryQueries } from '../history/history-queries';
import { LatencyHistory } from '../latency/latency-history';
import type { Notifier } from '../notifier';
import { TestResults } from './test-results';
import { tuningEvidenceOf } from './tuning-evidence';

interface EvidenceStoreOptions {
  source: Source;
  database: Database;
  history: HistoryQueries;
  historyDays: number | undefined;
  metrics: MetricsReader | null;
  readOnly: string | null;
  notifier: Notifier;
}

/** What is known of containers besides their records: logs, metrics, probe tests and history. */
export class EvidenceStore {
  readonly logs: LogReader;
  readonly metrics: MetricsCache | null;
  readonly latency: LatencyHistory;
  readonly tests: TestResults;
  readonly tester: ProbeTester;
  readonly #history: HistoryQueries;

  constructor({ source, database, history, historyDays, metrics, readOnly, notifier }: EvidenceStoreOptions) {
    this.logs = new LogReader(source);
    this.metrics = metrics && new MetricsCache(metrics);
    this.latency = new LatencyHistory(source, database, historyDays);
    this.tests = new TestResults(source, database);
    this.tester = new ProbeTester({
      source,
      readOnly,
      onUpdate: (container, test) => {
        this.tests.save(container, test);
        notifier.noteIn(container.workload.ref.namespace, 'tests');
      },
    });
    this.#history = history;
  }

  of(container: WorkloadContainer): Pick<TriageContext, 'metrics' | 'past' | 'tests' | 'log' | 'logIsDue'> {
    return {
      metrics: (podUid) => this.metrics?.of(podUid, container.spec.name),
      past: this.#history.pastOf(container),
      tests: this.tests.of(container),
      ...this.logs.of(container.id),
    };
  }

  forTuning(container: WorkloadContainer, now: number): Evidence {
    return tuningEvidenceOf(container, { history: this.#history, latency: this.latency.of(container), now });
  }
}
