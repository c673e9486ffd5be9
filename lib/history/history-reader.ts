import { isoTime } from '../model/text/format';
import { MAX_LISTED, type Activity, type ContainerHistory } from '../model/api/history';
import type { Ending } from '../model/api/verdict';
import type { OomKill } from '../model/kubernetes/resources';
import type { RevisionHealth } from '../model/kubernetes/revisions';
import { countInto, type Buckets, type Occurrences } from './buckets';
import type { Database } from './database';
import { findSeries, type SeriesName } from './series';

/** A loop leaves more than one termination behind, and a readiness fault more than a start's worth of failures. */
const TROUBLE = { terminations: 2, failures: 10, withinMs: 30 * 60_000 };

/** A database's readiness command fails all through a slow start, and that is no trouble if the start ends well. */
const BEFORE_FIRST_READY = `EXISTS (SELECT 1 FROM starts WHERE starts.series = @series AND starts.at = failures.started_at
  AND starts.pod_uid = failures.pod_uid AND failures.at <= starts.at + 1000 * starts.seconds)`;

interface TerminationRow {
  at: number;
  pod: string;
  lifetime: number | null;
  exit_code: number;
  ended_by: Ending['by'];
  certain: number;
}

export class HistoryReader {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  activity(name: SeriesName, buckets: Buckets): Omit<Activity, 'gaps'> {
    const where = { series: findSeries(this.#database, name), from: buckets.from };
    const count = (select: string): number[] =>
      countInto(buckets, this.#database.all<Occurrences>(`${select} WHERE series = @series AND at >= @from`, where));
    return {
      from: isoTime(buckets.from),
      to: isoTime(buckets.from + buckets.count * buckets.width),
      failures: count('SELECT since, at, added FROM failures'),
      terminations: count('SELECT at AS since, at, 1 AS added FROM terminations'),
    };
  }

  history(name: SeriesName, buckets: Buckets): Omit<ContainerHistory, 'gaps'> {
    const where = { series: findSeries(this.#database, name), from: buckets.from };
    const latest = <Row>(table: string): Row[] =>
      this.#database.all<Row>(
        `SELECT * FROM ${table} WHERE series = @series AND at >= @from ORDER BY at DESC LIMIT ${MAX_LISTED}`,
        where,
      );
    const [earlier] = this.#database.all<{ count: number; first: number; last: number }>(
      `SELECT count(*) AS count, min(at) AS first, max(at) AS last
       FROM (SELECT at FROM terminations WHERE series = @series AND at >= @from
             ORDER BY at DESC LIMIT -1 OFFSET ${MAX_LISTED})`,
      where,
    );
    return {
      ...this.activity(name, buckets),
      terminationList: latest<TerminationRow>('terminations').map((row) => ({
        at: isoTime(row.at),
        pod: row.pod,
        lifetimeSeconds: row.lifetime,
        exitCode: row.exit_code,
        ending: { by: row.ended_by, certain: row.certain === 1 },
      })),
      earlierTerminations: earlier?.count
        ? { count: earlier.count, from: isoTime(earlier.first), to: isoTime(earlier.last) }
        : null,
      starts: latest<{ at: number; seconds: number }>('starts').map(({ at, seconds }) => ({
        at: isoTime(at),
        seconds,
      })),
      marks: latest<{ at: number; label: string }>('rollouts').map(({ at, label }) => ({
        at: isoTime(at),
        type: 'rollout',
        label,
      })),
    };
  }

  /** Of its latest starts, in seconds. */
  longestStart(name: SeriesName): number | null {
    const latest = `SELECT seconds FROM starts WHERE series = @series ORDER BY at DESC LIMIT ${MAX_LISTED}`;
    return this.#number(`SELECT max(seconds) AS value FROM (${latest})`, { series: findSeries(this.#database, name) });
  }

  longLifeEnded(name: SeriesName, podUid: string, seconds: number): number | null {
    return this.#number(
      `SELECT at AS value FROM terminations WHERE series = @series AND pod_uid = @podUid AND lifetime > @seconds
       ORDER BY at DESC LIMIT 1`,
      { series: findSeries(this.#database, name), podUid, seconds },
    );
  }

  troubledBefore(name: SeriesName, time: number): boolean {
    const where = { series: findSeries(this.#database, name), from: time - TROUBLE.withinMs, time };
    // Kubernetes gives whole seconds, and a bad release can crash in the second of its rollout.
    const within = 'WHERE series = @series AND at >= @from AND at < @time';
    // One short life is enough: of a loop that began before Probedeck looked, Kubernetes gives only the last.
    const looped = this.#number(
      `SELECT count(*) >= @enough OR max(at - 1000 * lifetime) >= @from AS value FROM terminations ${within}`,
      { ...where, enough: TROUBLE.terminations },
    );
    const failures = this.#number(
      `SELECT sum(added) AS value FROM failures ${within} AND probe != 'startup' AND kind != 'refused'
       AND NOT ${BEFORE_FIRST_READY}`,
      where,
    );
    return Boolean(looped) || (failures ?? 0) >= TROUBLE.failures;
  }

  /** What ended most instances since then, of those where that is certain. */
  usualEnding(name: SeriesName, since: number): Ending['by'] | null {
    const [commonest] = this.#database.all<Pick<TerminationRow, 'ended_by'>>(
      `SELECT ended_by FROM terminations WHERE series = @series AND at >= @since AND certain = 1
       GROUP BY ended_by ORDER BY count(*) DESC, max(at) DESC LIMIT 1`,
      { series: findSeries(this.#database, name), since },
    );
    return commonest?.ended_by ?? null;
  }

  /** The longest life under each memory limit. */
  oomKills(name: SeriesName, since: number): OomKill[] {
    const rows = this.#database.all<{ limitBytes: number; seconds: number; starting: number }>(
      `SELECT oom_limit AS limitBytes, max(lifetime) AS seconds, oom_while_starting AS starting FROM terminations
       WHERE series = @series AND at >= @since AND oom_limit IS NOT NULL GROUP BY oom_limit`,
      { series: findSeries(this.#database, name), since },
    );
    return rows.map(({ limitBytes, seconds, starting }) => ({ limitBytes, seconds, whileStarting: starting === 1 }));
  }

  livenessKills(name: SeriesName, since: number): { podUid: string; at: number }[] {
    return this.#database.all(
      `SELECT pod_uid AS podUid, at FROM terminations WHERE series = @series AND at >= @since AND ended_by = 'liveness'`,
      { series: findSeries(this.#database, name), since },
    );
  }

  revisionHealth(uid: string): RevisionHealth | null {
    const sql = `SELECT ready_since AS readySince, healthy_at AS healthyAt, failed_at AS failedAt
                 FROM revisions WHERE version_uid = @uid`;
    return this.#database.all<RevisionHealth>(sql, { uid })[0] ?? null;
  }

  #number(sql: string, parameters: object): number | null {
    return this.#database.all<{ value: number | null }>(sql, parameters)[0]?.value ?? null;
  }
}
