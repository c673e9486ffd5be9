import type { BatchState, SkippedContainer } from '../model/api/batch';
import type { Risk } from '../model/api/change';
import { sameJson } from '../model/collections/json';
import type { Identity } from '../model/api/people';
import type { ProbeEdits } from '../model/probe/probe-edit';
import type { TestRoute } from '../model/probe/test-route';
import type { ClusterIdentity, ObjectRef } from '../model/kubernetes/records';
import type { Some } from '../model/collections/some';
import type { Cause } from '../model/api/verdict';
import { OF_CLUSTER, type Database } from './database';
import type { StoredChange } from './stored-change';

/** What a batch means to do to one container, as of its preview. */
export interface StoredEdit {
  workload: ObjectRef;
  container: string;
  revision: string;
  probes: ProbeEdits;
}

/** The problem of one container. */
export interface ContainerProblem {
  /** "workload / container" */
  name: string;
  cause: Cause;
  /** The higher, the worse. */
  gravity: number;
}

/** Its change is not named here. That names the item instead, so that one write records both. */
export interface StoredItem {
  target: ObjectRef;
  /** As its change's. */
  alsoReaches: string[];
  edits: Some<StoredEdit>;
  summary: string;
  /** Those that were accepted. With any other, it is skipped. */
  risks: Risk[];
  /** Only a workload with pods can show that a change is safe. */
  hasPods: boolean;
  /** What was wrong in its pods at the preview. */
  ailments: ContainerProblem[];
  /** Why it was not sent when its turn came. */
  skipped: string | null;
  /** It got worse or stalled, and someone chose to go on. */
  excused: boolean;
  /** Why its undo was refused. */
  kept: string | null;
}

export interface StoredBatch extends Pick<
  StoredChange,
  'id' | 'cluster' | 'context' | 'actor' | 'createdAt' | 'idempotency'
> {
  title: string;
  state: BatchState;
  detail: string | null;
  /** Those of the probe tests behind the verdict that halted it. */
  testRoutes: TestRoute[];
  atOnce: number;
  items: StoredItem[];
  skipped: SkippedContainer[];
  resumeActor: string | null;
  undoActor: string | null;
  /** Of whoever last started, resumed or undid it, if they signed in. It goes on as them. */
  identity: Identity | null;
}

interface BatchRow {
  id: string;
  cluster_uid: string | null;
  cluster_address: string;
  context: string | null;
  actor: string;
  created_at: number;
  title: string;
  state: BatchState;
  detail: string | null;
  test_routes: string;
  at_once: number;
  items: string;
  skipped: string;
  resume_actor: string | null;
  undo_actor: string | null;
  identity: string;
  idempotency_key: string | null;
  request_hash: string | null;
}

function toRow(batch: StoredBatch): BatchRow {
  return {
    id: batch.id,
    cluster_uid: batch.cluster.uid,
    cluster_address: batch.cluster.address,
    context: batch.context,
    actor: batch.actor,
    created_at: batch.createdAt,
    title: batch.title,
    state: batch.state,
    detail: batch.detail,
    test_routes: JSON.stringify(batch.testRoutes),
    at_once: batch.atOnce,
    items: JSON.stringify(batch.items),
    skipped: JSON.stringify(batch.skipped),
    resume_actor: batch.resumeActor,
    undo_actor: batch.undoActor,
    identity: JSON.stringify(batch.identity),
    idempotency_key: batch.idempotency?.key ?? null,
    request_hash: batch.idempotency?.requestHash ?? null,
  };
}

function fromRow(row: BatchRow): StoredBatch {
  const { idempotency_key: key, request_hash: requestHash } = row;
  return {
    id: row.id,
    cluster: { uid: row.cluster_uid, address: row.cluster_address },
    context: row.context,
    actor: row.actor,
    createdAt: row.created_at,
    title: row.title,
    state: row.state,
    detail: row.detail,
    testRoutes: JSON.parse(row.test_routes) as TestRoute[],
    atOnce: row.at_once,
    items: JSON.parse(row.items) as StoredItem[],
    skipped: JSON.parse(row.skipped) as SkippedContainer[],
    resumeActor: row.resume_actor,
    undoActor: row.undo_actor,
    identity: JSON.parse(row.identity) as StoredBatch['identity'],
    idempotency: key !== null && requestHash !== null ? { key, requestHash } : null,
  };
}

export class BatchStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Throws if another has its idempotency key. */
  add(batch: StoredBatch): void {
    this.#save(batch);
  }

  /** Whether what is stored is still what was read. */
  isCurrent(read: StoredBatch): boolean {
    return sameJson(this.get(read.id), read);
  }

  /** Does nothing, and returns false, if what is stored is no longer what was read. */
  replace(read: StoredBatch, next: StoredBatch): boolean {
    return this.#database.write(() => {
      const unchanged = this.isCurrent(read);
      if (unchanged) this.#save(next);
      return unchanged;
    });
  }

  get(id: string): StoredBatch | undefined {
    return this.#select('id = @id', { id })[0];
  }

  byIdempotencyKey(actor: string, key: string): StoredBatch | undefined {
    return this.#select('actor = @actor AND idempotency_key = @key', { actor, key })[0];
  }

  /** The ids of those that have more to send. Another context for the cluster has other permissions, and sends none. */
  active(cluster: ClusterIdentity, context: string | null): string[] {
    const sql = `SELECT id FROM batches WHERE state IN ('running', 'undoing') AND ${OF_CLUSTER} AND context IS @context`;
    return this.#database.all<{ id: string }>(sql, { ...cluster, context }).map(({ id }) => id);
  }

  /** Newest first, from after the batch with the id `before`. */
  list(cluster: ClusterIdentity, before: string | undefined, limit: number): StoredBatch[] {
    const older = before ? 'AND seq < (SELECT seq FROM batches WHERE id = @before)' : '';
    return this.#select(`${OF_CLUSTER} ${older}`, { ...cluster, before }, limit);
  }

  #select(condition: string, parameters: object, limit = -1): StoredBatch[] {
    const sql = `SELECT * FROM batches WHERE ${condition} ORDER BY seq DESC LIMIT @limit`;
    return this.#database.read(() => this.#database.all<BatchRow>(sql, { ...parameters, limit }).map(fromRow));
  }

  #save(batch: StoredBatch): void {
    this.#database.upsert('batches', 'id', toRow(batch));
  }
}
