import { join } from 'node:path';
import type { DatabaseSyncInstance as Connection } from '@photostructure/sqlite';
import { isProbedeckError, messageOf, ProbedeckError } from '../model/api/errors';
import { MIGRATIONS } from './migrations';
import { BUSY_WAIT_MS, closeUntouched, openFile, openMemory, readPragma, versionOf } from './sqlite-file';
import { Statement } from './statement';
import { describeStorageProblem, isPermanent, storageProblemOf, type StorageProblem } from './storage-problems';

/** Enough for a change with its saved logs, so that an almost full disk still counts as full. */
const ROOM_BYTES = 256 * 1024;

/**
 * The SQLite file. If it cannot be read, reads use an empty database in memory instead.
 * Writes are refused for as long as there is a `problem`.
 */
export class Database {
  readonly #path: string | null;
  readonly #migrations: readonly string[];
  readonly #statements = new Map<string, Statement>();
  #connection: Connection;
  #problem: { kind: StorageProblem; message: string } | null = null;
  #inTransaction = false;
  #seenVersion: unknown;

  /** With no path, it is all in memory. */
  constructor(path: string | null, migrations: readonly string[]) {
    this.#path = path;
    this.#migrations = migrations;
    this.#connection = openMemory(MIGRATIONS);
    this.#open(BUSY_WAIT_MS);
  }

  /** Why nothing can be written, and what to do about it. */
  get problem(): string | null {
    return this.#problem?.message ?? null;
  }

  /** The work sees one moment of the file, and may be run a second time. */
  read<Result>(work: () => Result): Result {
    if (this.#inTransaction) return work();
    try {
      return this.#transact('deferred', work);
    } catch (error) {
      const kind = storageProblemOf(error);
      if (!kind || this.#isInMemory()) throw error;
      this.#setProblem(kind, error);
      this.#switchToMemory();
      return this.#transact('deferred', work);
    }
  }

  /** Makes all the writes, or none. No other server writes between the work's reads and its writes. */
  write<Result>(work: () => Result): Result {
    if (this.#inTransaction) return work();
    this.recover();
    if (this.problem) throw new ProbedeckError('storage', this.problem);
    return this.#commit(work);
  }

  all<Row>(sql: string, parameters: object = {}): Row[] {
    return this.read(() => this.#prepared(sql).all<Row>(parameters));
  }

  run(sql: string, parameters: object = {}): void {
    this.write(() => this.#prepared(sql).run(parameters));
  }

  /** Adds the row, or replaces the one that has its key. */
  upsert(table: string, key: string, row: object): void {
    const columns = Object.keys(row);
    this.run(
      `INSERT INTO ${table} (${columns.join()}) VALUES (${columns.map((column) => `@${column}`).join()})
       ON CONFLICT (${key}) DO UPDATE SET ${columns.map((column) => `${column} = @${column}`).join()}`,
      row,
    );
  }

  /** Throws unless a write would succeed now. The pages that it frees stay in the file, for that write to use. */
  requireRoom(): void {
    const drop = 'DROP TABLE IF EXISTS room';
    this.write(() => this.#connection.exec(`${drop}; CREATE TABLE room AS SELECT zeroblob(${ROOM_BYTES})`));
    this.write(() => this.#connection.exec(drop));
  }

  /** Tries the file again, unless its problem is permanent. It waits for no lock. */
  recover(): void {
    if (!this.#problem || isPermanent(this.#problem.kind)) return;
    this.#problem = null;
    if (this.#isInMemory()) this.#open(0);
    if (this.#problem) return;
    this.#connection.exec('PRAGMA busy_timeout = 0');
    try {
      this.requireRoom();
    } catch {
      // The write has set `problem` again.
    }
    this.#connection.exec(`PRAGMA busy_timeout = ${BUSY_WAIT_MS}`);
  }

  /** Whether another server has written since this was last asked. */
  wasWrittenElsewhere(): boolean {
    const seen = this.#seenVersion;
    this.#seenVersion = this.read(() => readPragma(this.#connection, 'data_version'));
    return seen !== undefined && seen !== this.#seenVersion;
  }

  close(): void {
    if (this.#connection.isOpen) this.#connection.close();
  }

  #open(waitMs: number): void {
    if (this.#path === null) return;
    try {
      const file = openFile(this.#path, this.#migrations, waitMs);
      this.#connection.close();
      this.#use(file);
    } catch (error) {
      this.#setProblem(storageProblemOf(error) ?? 'unwritable', error);
    }
  }

  #commit<Result>(work: () => Result): Result {
    try {
      return this.#transact('immediate', () => {
        // A newer server on the same folder may have migrated it since.
        versionOf(this.#connection, this.#migrations);
        return work();
      });
    } catch (cause) {
      if (isProbedeckError(cause)) throw cause;
      const kind = storageProblemOf(cause);
      if (kind) this.#setProblem(kind, cause);
      if (kind && isPermanent(kind)) this.#switchToMemory();
      throw new ProbedeckError('storage', this.problem ?? `It cannot be recorded: ${messageOf(cause)}.`, { cause });
    }
  }

  #transact<Result>(mode: 'deferred' | 'immediate', work: () => Result): Result {
    this.#inTransaction = true;
    try {
      this.#prepared(`BEGIN ${mode}`).run();
      const result = work();
      this.#prepared('COMMIT').run();
      return result;
    } finally {
      this.#inTransaction = false;
      if (this.#connection.isTransaction) this.#connection.exec('ROLLBACK');
    }
  }

  #prepared(sql: string): Statement {
    const statement = this.#statements.get(sql) ?? new Statement(this.#connection, sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  #setProblem(kind: StorageProblem, cause: unknown): void {
    this.#problem = { kind, message: describeStorageProblem(kind, this.#path ?? 'the database', cause) };
  }

  #isInMemory(): boolean {
    return this.#connection.location() === null;
  }

  #switchToMemory(): void {
    if (this.#path !== null) closeUntouched(this.#connection, this.#path);
    this.#use(openMemory(MIGRATIONS));
  }

  #use(connection: Connection): void {
    this.#connection = connection;
    this.#statements.clear();
  }
}

export function databasePathIn(folder: string): string {
  return join(folder, 'probedeck.sqlite');
}

/** Never throws: see its `problem`. */
export function openDatabase(folder: string, migrations: readonly string[] = MIGRATIONS): Database {
  return new Database(databasePathIn(folder), migrations);
}

/** For a source that is never changed, and so has nothing to keep. */
export function openScratchDatabase(): Database {
  return new Database(null, MIGRATIONS);
}

/** For a table with `cluster_uid` and `cluster_address`, given a ClusterIdentity. The same rule as `isSameCluster`. */
export const OF_CLUSTER = 'coalesce(cluster_uid = @uid, cluster_address = @address)';
