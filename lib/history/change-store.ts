import type { Database } from 'better-sqlite3';
import { messageOf, ProbedeckError } from '../model/errors';
import type { ClusterIdentity, ObjectRef } from '../model/records';
import { fromRows, toChangeRow, toStepRows, type ChangeRow, type StepRow } from './change-rows';
import type { StoredChange } from './stored-change';

/** The same rule as `isSameCluster`. */
const OF_CLUSTER = 'coalesce(cluster_uid = @uid, cluster_address = @address)';

export interface ChangeFilter {
  cluster: ClusterIdentity;
  /** Only those older than the change with this id. */
  before?: string;
  container?: { workload: ObjectRef; name: string };
}

function upsertSql(table: string, key: string, row: object): string {
  const columns = Object.keys(row);
  return `INSERT INTO ${table} (${columns.join()}) VALUES (${columns.map((column) => `@${column}`).join()})
          ON CONFLICT (${key}) DO UPDATE SET ${columns.map((column) => `${column} = @${column}`).join()}`;
}

export class ChangeStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Adds or updates them all, or none. */
  save(...changes: StoredChange[]): void {
    try {
      this.#database.transaction(() => {
        for (const change of changes) {
          this.#upsert('changes', 'id', toChangeRow(change));
          for (const step of toStepRows(change)) this.#upsert('steps', 'change_id, position', step);
        }
      })();
    } catch (cause) {
      throw new ProbedeckError(
        'storage',
        `The change cannot be recorded (${messageOf(cause)}): check the data folder.`,
        {
          cause,
        },
      );
    }
  }

  get(id: string): StoredChange | undefined {
    return this.#select('id = @id', { id })[0];
  }

  byIdempotencyKey(actor: string, key: string): StoredChange | undefined {
    return this.#select('actor = @actor AND idempotency_key = @key', { actor, key })[0];
  }

  /** Those whose outcome is not known yet. */
  unfinished(cluster: ClusterIdentity): StoredChange[] {
    return this.#select(`state IN ('rolling-out', 'stalled', 'watching') AND ${OF_CLUSTER}`, { ...cluster });
  }

  /** Newest first. */
  list({ cluster, before, container }: ChangeFilter, limit: number): StoredChange[] {
    const conditions = [
      OF_CLUSTER,
      before && 'seq < (SELECT seq FROM changes WHERE id = @before)',
      container &&
        `id IN (SELECT change_id FROM steps
                WHERE namespace = @namespace AND name = @name AND kind = @kind AND container = @container)`,
    ];
    const parameters = { ...container?.workload, container: container?.name, before, ...cluster };
    return this.#select(conditions.filter(Boolean).join(' AND '), parameters, limit);
  }

  #select(condition: string, parameters: object, limit = -1): StoredChange[] {
    const steps = this.#database.prepare<[string], StepRow>(
      'SELECT * FROM steps WHERE change_id = ? ORDER BY position',
    );
    return this.#database
      .prepare<[object], ChangeRow>(`SELECT * FROM changes WHERE ${condition} ORDER BY seq DESC LIMIT @limit`)
      .all({ ...parameters, limit })
      .map((row) => fromRows(row, steps.all(row.id)));
  }

  #upsert(table: string, key: string, row: ChangeRow | StepRow): void {
    this.#database.prepare(upsertSql(table, key, row)).run(row);
  }
}
