import type { ChangeState } from '../model/api/change';
import type { SavedLog } from '../model/api/container';
import { isoTime } from '../model/text/format';
import { sameJson } from '../model/collections/json';
import type { ClusterIdentity, ObjectRef } from '../model/kubernetes/records';
import { fromRows, toChangeRow, toStepRows, type ChangeRow, type StepRow } from './change-rows';
import { OF_CLUSTER, type Database } from './database';
import type { StoredChange, StoredStep } from './stored-change';

export interface ChangeFilter {
  cluster: ClusterIdentity;
  /** Only those older than the change with this id. */
  before?: string;
  /** Those made from this container, and those made from another that reach it too. */
  container?: { workload: ObjectRef; name: string; destinationId: string | null };
  /** Those made at this destination. */
  destinationId?: string;
  /** Not those made in these namespaces. */
  outside?: string[];
}

export type RevertibleStep = Pick<StoredStep, 'destinationId' | 'target' | 'generation'>;

export class ChangeStore {
  readonly #database: Database;
  readonly #onMove: (change: StoredChange) => void;
  /** Within a transaction: those that it has moved so far. */
  #moved: StoredChange[] | null = null;

  /** `onMove` is called for each change that this store adds or moves to another state, once that is committed. */
  constructor(database: Database, onMove: (change: StoredChange) => void = () => {}) {
    this.#database = database;
    this.#onMove = onMove;
  }

  /** Why nothing can be recorded just now, if nothing can. */
  get problem(): string | null {
    return this.#database.problem;
  }

  /** For what can be recorded only once it is done. Throws if it could not be. */
  requireRoom(): void {
    this.#database.requireRoom();
  }

  /** What the work reads is still so when it saves, whatever another server does. */
  atomically<Result>(work: () => Result): Result {
    if (this.#moved) return work();
    const moved: StoredChange[] = (this.#moved = []);
    let result: Result;
    try {
      result = this.#database.write(work);
    } finally {
      this.#moved = null;
    }
    for (const change of moved) this.#onMove(change);
    return result;
  }

  /** Does nothing, and returns false, if what is stored is no longer what was read. */
  replace(read: StoredChange, next: StoredChange): boolean {
    return this.atomically(() => {
      const unchanged = sameJson(this.get(read.id), read);
      if (unchanged) this.save(next);
      return unchanged;
    });
  }

  /** Saves what `alter` makes of the change as it is stored now. */
  update(id: string, alter: (latest: StoredChange) => StoredChange): void {
    this.atomically(() => this.save(...this.#select('id = @id', { id }).map(alter)));
  }

  /** Adds or overwrites them all, or none. What was read earlier goes through `replace` or `update`. */
  save(...changes: StoredChange[]): void {
    this.atomically(() => {
      for (const change of changes) {
        if (!this.#isStoredInItsState(change)) this.#moved?.push(change);
        this.#database.upsert('changes', 'id', toChangeRow(change));
        for (const step of toStepRows(change)) this.#database.upsert('steps', 'change_id, position', step);
      }
    });
  }

  get(id: string): StoredChange | undefined {
    return this.#select('id = @id', { id })[0];
  }

  byIdempotencyKey(actor: string, key: string): StoredChange | undefined {
    return this.#select('actor = @actor AND idempotency_key = @key', { actor, key })[0];
  }

  /** Undos too, newest first. */
  ofBatch(id: string): StoredChange[] {
    return this.#select('batch_id = @id', { id });
  }

  /** Those whose outcome is not known yet, and those not cured since the given time, which may still recover. */
  followed(cluster: ClusterIdentity, since: number): StoredChange[] {
    const open = `state IN ('rolling-out', 'stalled', 'watching') OR (state = 'not-cured' AND created_at > @since)`;
    return this.#select(`(${open}) AND ${OF_CLUSTER}`, { ...cluster, since });
  }

  /** Those made since the given time after which a failure stopped, and may still come back. */
  quieted(cluster: ClusterIdentity, since: number): StoredChange[] {
    const quiet = `state IN ('cured', 'worked-around', 'inconclusive') AND created_at > @since`;
    return this.#select(`${quiet} AND ${OF_CLUSTER}`, { ...cluster, since });
  }

  /** For each destination that holds a change which could still be reverted, the newest such step's target. */
  revertible(cluster: ClusterIdentity): RevertibleStep[] {
    return this.#database
      .all<ObjectRef & { destinationId: string; generation: number; seq: number }>(
        `SELECT max(seq) AS seq, destination_id AS destinationId, generation, api_version AS apiVersion, kind, namespace, name, steps.uid
         FROM changes JOIN steps ON change_id = id
         WHERE steps.state = 'applied' AND changes.state NOT IN ('undone', 'reverted') AND ${OF_CLUSTER} GROUP BY destination_id`,
        cluster,
      )
      .map(({ destinationId, generation, apiVersion, kind, namespace, name, uid }) => ({
        destinationId,
        generation,
        target: { apiVersion, kind, namespace, name, uid },
      }));
  }

  /** Newest first. */
  appliedAt(cluster: ClusterIdentity, destinationId: string): StoredChange[] {
    const applied = `id IN (SELECT change_id FROM steps WHERE destination_id = @destinationId AND state = 'applied')`;
    return this.#select(`${applied} AND ${OF_CLUSTER}`, { ...cluster, destinationId });
  }

  /** Whatever their destination, newest first. */
  appliedTo(cluster: ClusterIdentity, { namespace, uid: target }: ObjectRef): StoredChange[] {
    const toTarget = `id IN (SELECT change_id FROM steps WHERE namespace = @namespace AND uid = @target AND state = 'applied')`;
    return this.#select(`${toTarget} AND ${OF_CLUSTER}`, { ...cluster, namespace, target });
  }

  /** Those that were sent, or about to be, and whose result is not known. */
  pendingAt(cluster: ClusterIdentity, destinationId: string): StoredChange[] {
    const pending = `id IN (SELECT change_id FROM steps WHERE destination_id = @destinationId AND state = 'pending')`;
    return this.#select(`${pending} AND state = 'rolling-out' AND ${OF_CLUSTER}`, { ...cluster, destinationId });
  }

  /** How many were ever recorded there, whatever came of them. */
  countAt(cluster: ClusterIdentity, destinationId: string): number {
    const sql = `SELECT count(*) AS count FROM changes JOIN steps ON change_id = id WHERE destination_id = @destinationId AND ${OF_CLUSTER}`;
    return this.#database.all<{ count: number }>(sql, { ...cluster, destinationId })[0]?.count ?? 0;
  }

  countByState(cluster: ClusterIdentity): Map<ChangeState, number> {
    const sql = `SELECT state, count(*) AS count FROM changes WHERE ${OF_CLUSTER} GROUP BY state`;
    const rows = this.#database.all<{ state: ChangeState; count: number }>(sql, cluster);
    return new Map(rows.map(({ state, count }) => [state, count]));
  }

  /** Those reverted since then whose container has had no change after them, newest first. */
  revertedSince(cluster: ClusterIdentity, since: number): StoredChange[] {
    const overtaken = `EXISTS (SELECT 1 FROM steps own JOIN steps other USING (namespace, container)
      JOIN changes later ON later.id = other.change_id
      WHERE own.change_id = changes.id AND later.seq > changes.seq AND other.state = 'applied'
        AND (other.destination_id = own.destination_id OR other.workload = own.workload))`;
    const condition = `state = 'reverted' AND reverted_at > @since AND ${OF_CLUSTER} AND NOT ${overtaken}`;
    return this.#select(condition, { ...cluster, since: isoTime(since) });
  }

  /** Every namespace that a change was made in. */
  namespaces(cluster: ClusterIdentity): string[] {
    const sql = `SELECT DISTINCT namespace FROM changes JOIN steps ON change_id = id WHERE ${OF_CLUSTER}`;
    return this.#database.all<{ namespace: string }>(sql, cluster).map(({ namespace }) => namespace);
  }

  saveLog(changeId: string, pod: ObjectRef, at: number, text: string): void {
    this.#database.upsert('logs', 'change_id, pod_uid', {
      change_id: changeId,
      pod_uid: pod.uid,
      pod: pod.name,
      at,
      text,
    });
  }

  logsOf(changeId: string): SavedLog[] {
    return this.#database
      .all<{ pod: string; at: number; text: string }>('SELECT * FROM logs WHERE change_id = @changeId ORDER BY at', {
        changeId,
      })
      .map(({ pod, at, text }) => ({ pod, savedAt: isoTime(at), text }));
  }

  /** Newest first. */
  list({ cluster, before, container, destinationId, outside }: ChangeFilter, limit: number): StoredChange[] {
    const conditions = [
      OF_CLUSTER,
      before && 'seq < (SELECT seq FROM changes WHERE id = @before)',
      destinationId && 'id IN (SELECT change_id FROM steps WHERE destination_id = @destinationId)',
      outside && 'id NOT IN (SELECT change_id FROM steps WHERE namespace IN (SELECT value FROM json_each(@outside)))',
      container &&
        `id IN (SELECT change_id FROM steps WHERE destination_id = @destinationId OR (namespace = @namespace AND container = @container
          AND workload ->> 'name' = @name AND workload ->> 'kind' = @kind
           AND workload ->> 'copy' IS @copy))`,
    ];
    const parameters = {
      ...container?.workload,
      copy: container?.workload.copy ?? null,
      container: container?.name,
      destinationId: destinationId ?? container?.destinationId,
      before,
      outside: JSON.stringify(outside ?? []),
      ...cluster,
    };
    return this.#select(conditions.filter(Boolean).join(' AND '), parameters, limit);
  }

  #isStoredInItsState({ id, state, steps: [step] }: StoredChange): boolean {
    const sql = `SELECT 1 FROM changes JOIN steps ON change_id = id
      WHERE id = @id AND changes.state = @state AND steps.state = @stepState`;
    return this.#database.all(sql, { id, state, stepState: step.state }).length > 0;
  }

  #select(condition: string, parameters: object, limit = -1): StoredChange[] {
    const changes = `SELECT * FROM changes WHERE ${condition} ORDER BY seq DESC LIMIT @limit`;
    const stepsOf = ({ id }: ChangeRow): StepRow[] =>
      this.#database.all('SELECT * FROM steps WHERE change_id = @id ORDER BY position', { id });
    return this.#database.read(() =>
      this.#database.all<ChangeRow>(changes, { ...parameters, limit }).map((row) => fromRows(row, stepsOf(row))),
    );
  }
}
