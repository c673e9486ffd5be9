import type { ClusterIdentity } from '../model/kubernetes/records';
import type { ProbeType } from '../model/probe/probe';
import { OF_CLUSTER, type Database } from './database';
import type { Span } from './merge-spans';
import { findSeries, type SeriesName } from './series';
import type { TimeRange } from './watch-store';

/** The present one, and the one that an undo or a rollback returns to. */
const SAMPLES_KEPT = 2;

export type LatencyReader = 'kubelet' | 'prometheus' | 'test';

export interface SampleName {
  probe: ProbeType;
  reader: LatencyReader;
  /** A digest of the image and the handler. */
  digest: string;
}

export interface StoredSample extends SampleName {
  /** It holds what its reader had seen by then. */
  until: number;
  spans: Span[];
}

/** Names would be most of a row. */
type PackedSpan = [from: number, to: number, failed: number, responses: [seconds: number, count: number][]];
type SampleRow = Omit<StoredSample, 'spans'> & { spans: string };

function pack({ from, to, failed, responses }: Span): PackedSpan {
  return [from, to, failed, responses.map(({ seconds, count }) => [seconds, count])];
}

function unpack([from, to, failed, responses]: PackedSpan): Span {
  return { from, to, failed, responses: responses.map(([seconds, count]) => ({ seconds, count })) };
}

function fromRow(row: SampleRow): StoredSample {
  return { ...row, spans: (JSON.parse(row.spans) as PackedSpan[]).map(unpack) };
}

const SELECT = `SELECT probe, reader, digest, until, spans FROM latency WHERE container = @container AND ${OF_CLUSTER}`;
const OF_PROBE = `container = @container AND probe = @probe AND reader = @reader AND ${OF_CLUSTER}`;

/** How long probes took, and each kubelet's counters as they were last read. */
export class LatencyStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** The one that was added to last comes first. */
  all({ cluster, container }: SeriesName): StoredSample[] {
    return this.#database.all<SampleRow>(`${SELECT} ORDER BY until DESC`, { ...cluster, container }).map(fromRow);
  }

  find({ cluster, container }: SeriesName, name: SampleName): StoredSample | undefined {
    const sql = `${SELECT} AND probe = @probe AND reader = @reader AND digest = @digest`;
    return this.#database.all<SampleRow>(sql, { ...cluster, container, ...name }).map(fromRow)[0];
  }

  until({ cluster, container }: SeriesName, name: SampleName): number | null {
    const sql = `SELECT until FROM latency WHERE ${OF_PROBE} AND digest = @digest`;
    return this.#database.all<{ until: number }>(sql, { ...cluster, container, ...name })[0]?.until ?? null;
  }

  save({ cluster, container }: SeriesName, sample: StoredSample): void {
    const row = { ...cluster, container, ...sample, spans: JSON.stringify(sample.spans.map(pack)) };
    this.#database.write(() => {
      const update = `UPDATE latency SET until = @until, spans = @spans WHERE ${OF_PROBE} AND digest = @digest`;
      if (this.#database.all(`${update} RETURNING 1`, row).length > 0) return;
      this.#database.run(
        `DELETE FROM latency WHERE rowid IN (
           SELECT rowid FROM latency WHERE ${OF_PROBE} ORDER BY until DESC LIMIT -1 OFFSET ${SAMPLES_KEPT - 1})`,
        row,
      );
      this.#database.run(
        `INSERT INTO latency (cluster_uid, cluster_address, container, probe, reader, digest, until, spans)
         VALUES (@uid, @address, @container, @probe, @reader, @digest, @until, @spans)`,
        row,
      );
    });
  }

  /** The times in which the container was broken, or part of an incident. */
  disturbances(name: SeriesName): TimeRange[] {
    const sql = 'SELECT since, at AS until FROM disturbances WHERE series = @series';
    return this.#database.all(sql, { series: findSeries(this.#database, name) });
  }

  countersOf<Counters>(cluster: ClusterIdentity, node: string): Map<string, Counters> {
    const sql = `SELECT counters FROM kubelet_counters WHERE node = @node AND ${OF_CLUSTER}`;
    const [row] = this.#database.all<{ counters: string }>(sql, { ...cluster, node });
    return new Map(row && (JSON.parse(row.counters) as [string, Counters][]));
  }

  saveCounters<Counters>(cluster: ClusterIdentity, node: string, at: number, counters: Map<string, Counters>): void {
    const row = { ...cluster, node, at, counters: JSON.stringify([...counters]) };
    this.#database.write(() => {
      this.#database.run(`DELETE FROM kubelet_counters WHERE node = @node AND ${OF_CLUSTER}`, row);
      this.#database.run(
        `INSERT INTO kubelet_counters (cluster_uid, cluster_address, node, at, counters)
         VALUES (@uid, @address, @node, @at, @counters)`,
        row,
      );
    });
  }

  removeEmpty(cluster: ClusterIdentity): void {
    this.#database.run(`DELETE FROM latency WHERE spans = '[]' AND ${OF_CLUSTER}`, cluster);
  }

  removeBefore(cluster: ClusterIdentity, time: number): void {
    this.#database.write(() => {
      this.#database.run(`DELETE FROM latency WHERE until < @time AND ${OF_CLUSTER}`, { ...cluster, time });
      this.#database.run(`DELETE FROM kubelet_counters WHERE at < @time AND ${OF_CLUSTER}`, { ...cluster, time });
    });
  }
}
