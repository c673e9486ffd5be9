import type { BatchState } from '../model/api/batch';
import type { ChangeState } from '../model/api/change';
import type { ClusterIdentity } from '../model/kubernetes/records';
import { OF_CLUSTER, type Database } from './database';

/** How many of a batch's changes are in one state. */
export interface BatchCount {
  id: string;
  batchState: BatchState;
  actor: string;
  undoActor: string | null;
  /** While it is halted: how many of its items someone has chosen to go on past. */
  excused: number;
  state: ChangeState;
  count: number;
}

const OWN = `channel = @channel AND ${OF_CLUSTER}`;
const NAMED = 'SELECT value FROM json_each(@namespaces)';
/** Of a change: its workloads are in the named namespaces, and so is its target if that is in any. */
const IN_NAMESPACES = `('*' IN (${NAMED}) OR NOT EXISTS (SELECT 1 FROM steps WHERE change_id = changes.id
  AND ((namespace <> '' AND namespace NOT IN (${NAMED})) OR workload ->> 'namespace' NOT IN (${NAMED}))))`;

/** What has and has not been reported to one webhook about one cluster, by any server that uses this database. */
export class AlertStore {
  readonly #database: Database;
  readonly #scope: ClusterIdentity & { channel: string; namespaces: string };

  constructor(database: Database, channel: string, cluster: ClusterIdentity, namespaces: string[]) {
    this.#database = database;
    this.#scope = { ...cluster, channel, namespaces: JSON.stringify(namespaces) };
  }

  has(subject: string): boolean {
    return this.#all(`SELECT 1 FROM told WHERE subject = @subject AND ${OWN}`, { subject }).length > 0;
  }

  /** Marks the items that have not been reported. `report` gets them in the same transaction, so neither happens alone. */
  claim<Item extends { subject: string }>(items: Item[], now: number, report: (fresh: Item[]) => void): void {
    const isFresh = ({ subject }: Item): boolean => !this.has(subject);
    if (!items.some(isFresh)) return;
    this.#database.write(() => {
      const fresh = items.filter(isFresh);
      const sql = `INSERT INTO told (channel, subject, cluster_uid, cluster_address, seen_at)
        VALUES (@channel, @subject, @uid, @address, @now)`;
      for (const { subject } of fresh) this.#run(sql, { subject, now });
      report(fresh);
    });
  }

  /** Notes that these loops go on, and then forgets those that nobody has seen since the given time. */
  renewLoops(subjects: string[], now: number, forgetBefore: number): void {
    this.#database.write(() => {
      const seen = `UPDATE told SET seen_at = @now WHERE subject IN (SELECT value FROM json_each(@subjects)) AND ${OWN}`;
      this.#run(seen, { subjects: JSON.stringify(subjects), now });
      this.#run(`DELETE FROM told WHERE subject GLOB 'loop/*' AND seen_at < @forgetBefore AND ${OWN}`, {
        forgetBefore,
      });
    });
  }

  /** Differs whenever any change or batch has come to another state, and is cheap to ask for. */
  fingerprint(): string {
    const statesIn = (table: string): string => `(SELECT group_concat(state) FROM ${table} NOT INDEXED) AS ${table}`;
    return JSON.stringify(this.#all(`SELECT ${statesIn('changes')}, ${statesIn('batches')}`));
  }

  /** Those outside batches, oldest first. A successful undo is reported as the end of the change that it undoes. */
  unreportedChanges(): { id: string; subject: string }[] {
    const subject = `'change/' || changes.id || '/' || changes.state`;
    return this.#all(
      `SELECT id, ${subject} AS subject FROM changes
       WHERE batch_id IS NULL AND ${OF_CLUSTER} AND state NOT IN ('rolling-out', 'watching')
         AND (undoes IS NULL OR state IN ('stalled', 'failed'))
         AND NOT EXISTS (SELECT 1 FROM told WHERE channel = @channel AND subject = ${subject})
         AND ${IN_NAMESPACES} ORDER BY seq`,
    );
  }

  batchCounts(since: number): BatchCount[] {
    return this.#all(
      `SELECT batch.id, batchState, batch.actor, undoActor, excused, changes.state, count(*) AS count
       FROM (SELECT id, state AS batchState, actor, undo_actor AS undoActor,
               iif(state = 'halted', (SELECT count(*) FROM json_each(items) WHERE value ->> 'excused'), 0) AS excused
             FROM batches WHERE created_at > @since AND ${OF_CLUSTER}) AS batch
       JOIN changes ON batch_id = batch.id
       WHERE undoes IS NULL AND ${IN_NAMESPACES} GROUP BY batch.id, changes.state ORDER BY changes.state`,
      { since },
    );
  }

  #all<Row>(sql: string, parameters: object = {}): Row[] {
    return this.#database.all(sql, { ...this.#scope, ...parameters });
  }

  #run(sql: string, parameters: object): void {
    this.#database.run(sql, { ...this.#scope, ...parameters });
  }
}
