import { ALL_NAMESPACES } from '../model/api/people';
import type { ClusterIdentity } from '../model/kubernetes/records';
import { OF_CLUSTER, type Database } from './database';

export interface TimeRange {
  since: number;
  until: number;
}

/** An unbroken time in which one server saw all that happened in some namespaces. */
export interface WatchPeriod extends TimeRange {
  id: string;
  cluster: ClusterIdentity;
  namespaces: string[];
}

/** The parts of `range` that none of the spans covers, oldest first. */
export function gapsIn(range: TimeRange, spans: TimeRange[]): TimeRange[] {
  const gaps: TimeRange[] = [];
  let reached = range.since;
  const covering = spans.filter(({ since, until }) => since < until && since < range.until);
  for (const { since, until } of covering.sort((a, b) => a.since - b.since)) {
    if (since > reached) gaps.push({ since: reached, until: since });
    reached = Math.max(reached, until);
  }
  return reached < range.until ? [...gaps, { since: reached, until: range.until }] : gaps;
}

/** When each source was watched. Outside those times, an empty history says nothing. */
export class WatchStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Only its end is ever written again, since pruning may have moved its start. */
  save({ id, cluster, namespaces, since, until }: WatchPeriod): void {
    this.#database.run(
      `INSERT INTO watches (id, namespace, cluster_uid, cluster_address, since, until)
       SELECT @id, value, @uid, @address, @since, @until FROM json_each(@namespaces) WHERE true
       ON CONFLICT DO UPDATE SET until = @until`,
      { ...cluster, id, namespaces: JSON.stringify(namespaces), since: Math.floor(since), until: Math.floor(until) },
    );
  }

  /** The watch that is still `open` reaches to the end of the range, whenever it was last saved. */
  gaps(cluster: ClusterIdentity, namespace: string, range: TimeRange, open: string | null): TimeRange[] {
    const spans = this.#database.all<TimeRange>(
      `SELECT since, iif(id = @open, @until, until) AS until FROM watches
       WHERE namespace IN (@namespace, @all) AND ${OF_CLUSTER} AND (until > @since OR id = @open)`,
      { ...cluster, ...range, namespace, all: ALL_NAMESPACES, open },
    );
    return gapsIn(range, spans);
  }
}
