import { bucketsUpTo } from '../../history/buckets';
import type { Database } from '../../history/database';
import { HistoryReader } from '../../history/history-reader';
import { readProbeHistory } from '../../history/probe-history-reader';
import {
  RANGE_SECONDS,
  type Activity,
  type ContainerHistory,
  type HistoryRange,
  type Period,
} from '../../model/api/history';
import type { WorkloadContainer } from '../../model/kubernetes/workload';
import type { ProbeHistory } from '../../model/probe/probe-history';
import { isoTime, sumOf } from '../../model/text/format';
import type { Source } from '../../sources/source';
import type { ContainerPast } from '../../triage/context';
import { seriesOf } from './series-of';
import { WatchRecorder } from './watch-recorder';

/** The API server's default. */
const EVENT_LIFETIME_MS = 3_600_000;
const CHART_BUCKETS = 60;
const SPARKLINE_BUCKETS = 30;

/** Reads the history of one source's containers, for verdicts and for charts. */
export class HistoryQueries {
  readonly watches: WatchRecorder;
  readonly #source: Source;
  readonly #database: Database;
  readonly #reader: HistoryReader;
  readonly #lastHours = new Map<string, Activity | null>();
  #lastHoursFrom = 0;

  constructor(source: Source, database: Database) {
    this.watches = new WatchRecorder(source, database);
    this.#source = source;
    this.#database = database;
    this.#reader = new HistoryReader(database);
  }

  /** Drops what is cached of one container, or of all. */
  invalidate(containerId?: string): void {
    if (containerId) this.#lastHours.delete(containerId);
    else this.#lastHours.clear();
  }

  /** It reads nothing until it is asked. */
  pastOf(container: WorkloadContainer): ContainerPast {
    return {
      longestStart: () => this.#reader.longestStart(seriesOf(this.#source, container)),
      longLifeEnded: (pod, seconds) => this.#reader.longLifeEnded(seriesOf(this.#source, container), pod, seconds),
      livenessKills: (since) => this.#reader.livenessKills(seriesOf(this.#source, container), since),
      troubledBefore: (time) => this.#reader.troubledBefore(seriesOf(this.#source, container), time),
      usualEnding: (since) => this.#reader.usualEnding(seriesOf(this.#source, container), since),
      oomKills: (since) => this.#reader.oomKills(seriesOf(this.#source, container), since),
      revisionHealth: (uid) => this.#reader.revisionHealth(uid),
    };
  }

  /** Cached until the container has new entries or the hour moves on, however many viewers have it on screen. */
  lastHourOf(container: WorkloadContainer): Activity | null {
    const buckets = bucketsUpTo(this.#source.now(), RANGE_SECONDS['1h'], SPARKLINE_BUCKETS);
    if (buckets.from !== this.#lastHoursFrom) this.#lastHours.clear();
    this.#lastHoursFrom = buckets.from;
    if (!this.#lastHours.has(container.id)) {
      const activity = this.#reader.activity(seriesOf(this.#source, container), buckets);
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
    return {
      ...this.#reader.history(seriesOf(this.#source, container), buckets),
      gaps: this.#gapsOf(container, buckets.from),
    };
  }

  probeHistoryOf(container: WorkloadContainer): ProbeHistory {
    return this.#database.read(() => readProbeHistory(this.#database, seriesOf(this.#source, container)));
  }

  /** The time since then in which its events were recorded, or are still in the cluster. */
  secondsWatched(container: WorkloadContainer, since: number): number {
    const { namespace } = container.workload.ref;
    const now = this.#source.now();
    const keptSince = this.#source.seesEvents(namespace) ? now - EVENT_LIFETIME_MS : now;
    const gaps = this.watches.gaps(seriesOf(this.#source, container).cluster, namespace, since);
    const unseen = sumOf(gaps.map((gap) => Math.max(0, Math.min(gap.until, keptSince) - gap.since)));
    return Math.max(0, now - since - unseen) / 1000;
  }

  #gapsOf(container: WorkloadContainer, from: number): Period[] {
    return this.watches
      .gaps(seriesOf(this.#source, container).cluster, container.workload.ref.namespace, from)
      .map(({ since, until }) => ({ from: isoTime(since), to: isoTime(until) }));
  }
}
