import { DAY_MS } from '../model/durations';
import type { ClusterIdentity } from '../model/kubernetes/records';
import { OF_CLUSTER, type Database } from './database';
import type { HistoryEntries } from './entries';
import { settleRetention } from './retention';
import { findOrAddSeries, type SeriesName } from './series';

/** Each of these is safe to repeat, which is what keeps a relist or a restart from counting anything twice. */
const STATEMENTS = {
  // Only what the count has grown by since the last row of the same event is added.
  failures: `INSERT INTO failures (series, pod_uid, event, total, added, probe, kind, since, at, started_at, errored)
             SELECT @series, @podUid, @event, @total, @total - known, @probe, @kind, coalesce(last, @since), @at,
               @startedAt, @errored
             FROM (SELECT coalesce(max(total), 0) AS known, max(at) AS last
                   FROM failures WHERE pod_uid = @podUid AND event = @event)
             WHERE @total > known`,
  // The event that names the killer may come after the status, and expires before it.
  terminations: `INSERT INTO terminations
                   (series, at, pod_uid, pod, lifetime, exit_code, ended_by, certain, oom_limit, oom_while_starting)
                 VALUES (@series, @at, @podUid, @pod, @lifetime, @exitCode, @by, @certain, @oomLimit, @oomWhileStarting)
                 ON CONFLICT DO UPDATE SET ended_by = @by, certain = @certain
                 WHERE @certain OR (ended_by = 'unknown' AND NOT certain)`,
  starts: 'INSERT OR IGNORE INTO starts (series, at, pod_uid, seconds) VALUES (@series, @at, @podUid, @seconds)',
  // A pod whose image is changed in place begins a new sample.
  setups: `INSERT INTO setups (series, pod_uid, since, at, setup) VALUES (@series, @podUid, @since, @at, @setup)
           ON CONFLICT DO UPDATE SET at = @at, since = iif(setup = @setup, since, @at), setup = @setup`,
  disturbances: `INSERT INTO disturbances (series, since, at) VALUES (@series, @since, @at)
                 ON CONFLICT DO UPDATE SET at = @at`,
  // A version that is returned to keeps its first date, and gets a new number.
  rollouts: `INSERT OR IGNORE INTO rollouts (series, version_uid, sequence, at, label)
             SELECT @series, @versionUid, @sequence, iif(count(*) > 0, @now, @at), @label
             FROM rollouts WHERE series = @series AND version_uid = @versionUid`,
  revisions: `INSERT INTO revisions (version_uid, series, at, ready_since, healthy_at, failed_at)
              VALUES (@versionUid, @series, @at, @readySince, @healthyAt, @failedAt)
              ON CONFLICT DO UPDATE SET at = @at, ready_since = coalesce(@readySince, ready_since),
                healthy_at = coalesce(@healthyAt, healthy_at), failed_at = coalesce(@failedAt, failed_at)`,
};

type Table = keyof typeof STATEMENTS;
const TABLES = Object.keys(STATEMENTS) as Table[];

const OWN_FACTS = `series IN (SELECT id FROM series WHERE ${OF_CLUSTER})`;
const OWN_LOGS = `change_id IN (SELECT id FROM changes WHERE ${OF_CLUSTER})`;

/** Each holds for one source. */
export interface HistoryLimits {
  /** Only if it was asked for. Otherwise the source keeps the retention that it has. */
  days?: number;
  /** Of each kind of fact. */
  rows: number;
  logs: number;
}

export const DEFAULT_LIMITS: HistoryLimits = { rows: 200_000, logs: 500 };

export class HistoryWriter {
  readonly #database: Database;
  readonly #limits: HistoryLimits;

  constructor(database: Database, limits: HistoryLimits) {
    this.#database = database;
    this.#limits = limits;
  }

  record(looks: [SeriesName, Partial<HistoryEntries>][], now: number): void {
    const horizons = new Map<ClusterIdentity, number>();
    this.#database.write(() => {
      for (const [name, facts] of looks) {
        const terminations = facts.terminations?.map(({ ending: { by, certain }, oomKill, ...rest }) => ({
          ...rest,
          by,
          certain: Number(certain),
          oomLimit: oomKill?.limitBytes ?? null,
          oomWhileStarting: oomKill ? Number(oomKill.whileStarting) : null,
        }));
        const rows: Partial<Record<Table, { at: number }[]>> = {
          ...facts,
          terminations,
          failures: facts.failures?.map((row) => ({ ...row, errored: Number(row.errored) })),
          setups: facts.setups?.map((row) => ({ ...row, setup: JSON.stringify(row.setup) })),
        };
        let series: number | null = null;
        for (const table of TABLES) {
          for (const row of rows[table] ?? []) {
            const horizon = horizons.get(name.cluster) ?? this.#horizon(name.cluster, now);
            horizons.set(name.cluster, horizon);
            if (row.at < horizon) continue;
            series ??= findOrAddSeries(this.#database, name);
            this.#database.run(STATEMENTS[table], { ...row, now, series });
          }
        }
      }
    });
  }

  /** Drops what is too old of one source, and then the oldest of what is too much. Changes are kept for good. */
  prune(cluster: ClusterIdentity, now: number): void {
    const { rows, logs } = this.#limits;
    const unused = TABLES.map((table) => `id NOT IN (SELECT series FROM ${table})`).join(' AND ');
    this.#database.write(() => {
      const horizon = this.#horizon(cluster, now);
      const drop = (table: string, own: string, most: number): number[] => {
        const excess = `SELECT rowid FROM ${table} WHERE ${own} ORDER BY at DESC LIMIT -1 OFFSET @most`;
        const parameters = { ...cluster, horizon, most };
        this.#database.run(`DELETE FROM ${table} WHERE ${own} AND at < @horizon`, parameters);
        return this.#database
          .all<{ at: number }>(`DELETE FROM ${table} WHERE rowid IN (${excess}) RETURNING at`, parameters)
          .map(({ at }) => at);
      };
      drop('logs', OWN_LOGS, logs);
      const wholeSince = TABLES.flatMap((table) => drop(table, OWN_FACTS, rows)).reduce(
        (latest, at) => Math.max(latest, at),
        horizon,
      );
      // Time whose facts are gone must not read as a quiet time.
      const times = { ...cluster, horizon, wholeSince };
      this.#database.run(`UPDATE watches SET since = @wholeSince WHERE ${OF_CLUSTER} AND since < @wholeSince`, times);
      this.#database.run(`DELETE FROM watches WHERE ${OF_CLUSTER} AND until < @horizon`, times);
      this.#database.run(`DELETE FROM series WHERE ${OF_CLUSTER} AND ${unused}`, cluster);
    });
  }

  #horizon(cluster: ClusterIdentity, now: number): number {
    const days = settleRetention(this.#database, cluster, this.#limits.days);
    return Math.floor(now) - days * DAY_MS;
  }
}
