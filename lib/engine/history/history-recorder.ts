import type { Database } from '../../history/database';
import type { HistoryEntries } from '../../history/entries';
import { HistoryWriter, type HistoryLimits } from '../../history/history-writer';
import type { SeriesName } from '../../history/series';
import { isProbedeckError } from '../../model/api/errors';
import type { WorkloadContainer } from '../../model/kubernetes/workload';
import type { Source } from '../../sources/source';
import { waitForSpareTime } from '../../sources/time-slices';
import type { Assessment } from '../../triage/assess';
import { isDisturbed } from '../../tuning/disturbance';
import { entriesOf } from './entries-of';
import type { HistoryQueries } from './history-queries';
import { seriesOf } from './series-of';

/** So that the first sync of a large cluster does not block everything else. */
const MAX_ROWS_PER_FLUSH = 1000;
const MAX_QUEUED = 20_000;
const PRUNE_MS = 10 * 60_000;

interface Queued {
  container: WorkloadContainer;
  /** As it was when it was last recorded. */
  recorded: WorkloadContainer | undefined;
}

/** Records what Kubernetes does not keep: probe failures, terminations, starts, rollouts, and which revisions were healthy. */
export class HistoryRecorder {
  readonly #source: Source;
  readonly #database: Database;
  readonly #history: HistoryQueries;
  readonly #writer: HistoryWriter;
  readonly #queue = new Map<string, Queued>();
  #prunedAt = -Infinity;
  #onRecorded: (containerId: string) => void = () => {};

  constructor(source: Source, database: Database, history: HistoryQueries, limits: HistoryLimits) {
    this.#source = source;
    this.#database = database;
    this.#history = history;
    this.#writer = new HistoryWriter(database, limits);
  }

  onRecorded(listener: (containerId: string) => void): void {
    this.#onRecorded = listener;
  }

  enqueue(container: WorkloadContainer, former?: WorkloadContainer): void {
    this.#history.watches.noteNamespace(container.workload.ref.namespace);
    // With a damaged file, the queue would grow for as long as containers come and go.
    if (this.#database.problem && this.#queue.size >= MAX_QUEUED) return;
    const { recorded } = this.#queue.get(container.id) ?? { recorded: former };
    this.#queue.set(container.id, { container, recorded });
  }

  /** Writes some of the queue, and returns whether more waits. While the file has a problem, all of it waits. */
  flush(): boolean {
    // Until all kinds are read, a pod may be filed under the wrong workload, or lack the events that explain it.
    if (this.#queue.size === 0 || !this.#source.status().synced || this.#database.problem) return false;
    const taken: string[] = [];
    const looks: [SeriesName, HistoryEntries][] = [];
    let rows = 0;
    try {
      for (const [id, { container, recorded }] of this.#queue) {
        if (rows >= MAX_ROWS_PER_FLUSH) break;
        taken.push(id);
        const entries = entriesOf(container, recorded, Math.floor(this.#source.now()));
        if (entries.failures.length + entries.terminations.length > 0) this.#history.invalidate(id);
        this.#onRecorded(id);
        looks.push([seriesOf(this.#source, container), entries]);
        rows += 1 + Object.values(entries).flat().length;
      }
      this.#writer.record(looks, this.#source.now());
    } finally {
      if (!this.#database.problem) for (const id of taken) this.#queue.delete(id);
    }
    return this.#queue.size > 0;
  }

  /** Writes the whole queue, and leaves time for requests between its parts. */
  async catchUp(signal: AbortSignal): Promise<void> {
    while (!signal.aborted && this.flush()) await waitForSpareTime();
  }

  /** For a command that reads the source only once. */
  flushAll(): void {
    while (this.flush());
  }

  /** Marks the times in which these containers' probes said nothing of the healthy app. */
  recordDisturbances(troubled: Assessment[]): void {
    const now = Math.floor(this.#source.now());
    const looks = troubled
      .filter(isDisturbed)
      .map(({ observation }): [SeriesName, Partial<HistoryEntries>] => [
        seriesOf(this.#source, observation.container),
        { disturbances: [{ since: Math.floor(Math.min(observation.since, now)), at: now }] },
      ]);
    if (looks.length > 0 && !this.#database.problem) this.#writer.record(looks, now);
  }

  /** Records whether the source is being watched, and deletes old history now and then. */
  maintain(): void {
    if (this.#history.watches.check()) this.#history.invalidate();
    const cluster = this.#source.identity();
    if (!cluster || this.#database.problem || Date.now() - this.#prunedAt < PRUNE_MS) return;
    this.#prunedAt = Date.now();
    this.#writer.prune(cluster, this.#source.now());
  }

  stop(): void {
    try {
      this.flush();
      this.maintain();
      this.#history.watches.stop();
    } catch (error) {
      // A file that cannot be written must not keep a server from stopping.
      if (!isProbedeckError(error, 'storage')) throw error;
    }
  }
}
