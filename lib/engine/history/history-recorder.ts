import { bucketsUpTo } from '../../history/buckets';
import type { Database } from '../../history/database';
import type { HistoryEntries } from '../../history/entries';
import { HistoryReader } from '../../history/history-reader';
import { HistoryWriter, type HistoryLimits } from '../../history/history-writer';
import type { SeriesName } from '../../history/series';
import { workloadKey } from '../../inventory/identity';
import { isProbedeckError } from '../../model/api/errors';
import { isoTime } from '../../model/text/format';
import {
  RANGE_SECONDS,
  type Activity,
  type ContainerHistory,
  type HistoryRange,
  type Period,
} from '../../model/api/history';
import type { WorkloadContainer } from '../../model/kubernetes/workload';
import type { Source } from '../../sources/source';
import type { Past } from '../../triage/context';
import { entriesOf } from './entries-of';
import { WatchRecorder } from './watch-recorder';

const CHART_BUCKETS = 60;
const SPARKLINE_BUCKETS = 30;
/** So that the first look at a large cluster does not hold up everything else. */
const MOST_AT_ONCE = 500;
const MOST_WAITING = 20_000;
const PRUNE_MS = 10 * 60_000;

interface Note {
  container: WorkloadContainer;
  /** As it was when it was last written down. */
  recorded: WorkloadContainer | undefined;
}

/** Remembers what Kubernetes forgets. */
export class HistoryRecorder {
  readonly #source: Source;
  readonly #database: Database;
  readonly #reader: HistoryReader;
  readonly #writer: HistoryWriter;
  readonly #watches: WatchRecorder;
  readonly #unrecorded = new Map<string, Note>();
  readonly #lastHours = new Map<string, Activity | null>();
  #lastHoursFrom = 0;
  #prunedAt = -Infinity;

  constructor(source: Source, database: Database, limits: HistoryLimits) {
    this.#source = source;
    this.#database = database;
    this.#reader = new HistoryReader(database);
    this.#writer = new HistoryWriter(database, limits);
    this.#watches = new WatchRecorder(source, database);
  }

  note(container: WorkloadContainer, former?: WorkloadContainer): void {
    this.#watches.noteNamespace(container.workload.ref.namespace);
    // Containers come and go, and a damaged file never takes them.
    if (this.#database.problem && this.#unrecorded.size >= MOST_WAITING) return;
    const { recorded } = this.#unrecorded.get(container.id) ?? { recorded: former };
    this.#unrecorded.set(container.id, { container, recorded });
  }

  /** Writes down some of what was noted. While the file has a problem, the notes wait. */
  record(): void {
    // Until all kinds are in, a pod may be filed under the wrong workload, or lack the events that explain it.
    if (this.#unrecorded.size === 0 || !this.#source.status().synced) return;
    if (this.#database.problem) return;
    const batch: Note[] = [];
    for (const note of this.#unrecorded.values()) if (batch.push(note) === MOST_AT_ONCE) break;
    try {
      this.#writer.record(
        batch.map(({ container, recorded }): [SeriesName, HistoryEntries] => {
          const facts = entriesOf(container, recorded);
          if (facts.failures.length + facts.terminations.length > 0) this.#lastHours.delete(container.id);
          return [this.#nameOf(container), facts];
        }),
        this.#source.now(),
      );
    } finally {
      if (!this.#database.problem) for (const { container } of batch) this.#unrecorded.delete(container.id);
    }
  }

  /** Notes whether the source is being watched, and prunes it once it is known and then now and again. */
  tend(): void {
    if (this.#watches.check()) this.#lastHours.clear();
    const cluster = this.#source.identity();
    if (!cluster || this.#database.problem || Date.now() - this.#prunedAt < PRUNE_MS) return;
    this.#prunedAt = Date.now();
    this.#writer.prune(cluster, this.#source.now());
  }

  stop(): void {
    try {
      this.record();
      this.tend();
      this.#watches.stop();
    } catch (error) {
      // A file that cannot be written must not keep a server from stopping.
      if (!isProbedeckError(error, 'storage')) throw error;
    }
  }

  /** It reads nothing until it is asked. */
  pastOf(container: WorkloadContainer): Past {
    return {
      longestStart: () => this.#reader.longestStart(this.#nameOf(container)),
      livenessKills: (since) => this.#reader.livenessKills(this.#nameOf(container), since),
      troubledBefore: (time) => this.#reader.troubledBefore(this.#nameOf(container), time),
      usualEnding: (since) => this.#reader.usualEnding(this.#nameOf(container), since),
    };
  }

  /** Read again only when there is news or the hour has moved on, however many viewers have it on screen. */
  lastHourOf(container: WorkloadContainer): Activity | null {
    const buckets = bucketsUpTo(this.#source.now(), RANGE_SECONDS['1h'], SPARKLINE_BUCKETS);
    if (buckets.from !== this.#lastHoursFrom) this.#lastHours.clear();
    this.#lastHoursFrom = buckets.from;
    if (!this.#lastHours.has(container.id)) {
      const activity = this.#reader.activity(this.#nameOf(container), buckets);
      this.#lastHours.set(
        container.id,
        [...activity.failures, ...activity.terminations].some(Boolean)
          ? { ...activity, gaps: this.#gapsOf(container, buckets.from) }
          : null,
      );
    }
    return this.#lastHours.get(container.id) ?? null;
  }

  historyOf(container: WorkloadContainer, range: HistoryRange): ContainerHistory {
    const buckets = bucketsUpTo(this.#source.now(), RANGE_SECONDS[range], CHART_BUCKETS);
    return { ...this.#reader.history(this.#nameOf(container), buckets), gaps: this.#gapsOf(container, buckets.from) };
  }

  #gapsOf(container: WorkloadContainer, from: number): Period[] {
    return this.#watches
      .gaps(this.#nameOf(container).cluster, container.workload.ref.namespace, from)
      .map(({ since, until }) => ({ from: isoTime(since), to: isoTime(until) }));
  }

  #nameOf({ workload, spec }: WorkloadContainer): SeriesName {
    const cluster = this.#source.identity();
    if (!cluster) throw new Error('A source gave records before it knew its cluster');
    return { cluster, container: `${workloadKey(workload.ref)}/${spec.name}` };
  }
}
