import { join } from 'node:path';
import type { Database as Connection, Statement } from 'better-sqlite3';
import { isProbedeckError, messageOf, ProbedeckError } from '../model/api/errors';
import { describeFault, faultOf, isLasting, type Fault } from './faults';
import { MIGRATIONS } from './migrations';
import { BUSY_WAIT_MS, closeUntouched, openFile, openMemory, versionOf } from './sqlite-file';

/** Enough for a change with its saved logs, so that a disk which is all but full does not pass for mended. */
const ROOM_BYTES = 256 * 1024;

/**
 * The SQLite file. Whatever becomes of it, reads answer: from an empty stand-in, if it cannot be read.
 * Writes are refused for as long as there is a `problem`.
 */
export class Database {
  readonly #path: string | null;
  readonly #migrations: readonly string[];
  readonly #statements = new Map<string, Statement>();
  #connection: Connection;
  #trouble: { fault: Fault; problem: string } | null = null;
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
    return this.#trouble?.problem ?? null;
  }

  /** The work sees one moment of the file, and may be run a second time. */
  read<Result>(work: () => Result): Result {
    if (this.#inTransaction) return work();
    try {
      return this.#transact('deferred', work);
    } catch (error) {
      const fault = faultOf(error);
      if (!fault || this.#connection.memory) throw error;
      this.#note(fault, error);
      this.#setAside();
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
    return this.read(() => this.#prepared(sql).all(parameters) as Row[]);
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

  /** Tries the file again, if what was wrong with it may have passed. It waits for no lock. */
  recover(): void {
    if (!this.#trouble || isLasting(this.#trouble.fault)) return;
    this.#trouble = null;
    if (this.#connection.memory) this.#open(0);
    if (this.#trouble) return;
    this.#connection.pragma('busy_timeout = 0');
    try {
      this.requireRoom();
    } catch {
      // The write has noted what is still wrong.
    }
    this.#connection.pragma(`busy_timeout = ${BUSY_WAIT_MS}`);
  }

  /** Whether another server has written since this was last asked. */
  wasWrittenElsewhere(): boolean {
    const seen = this.#seenVersion;
    this.#seenVersion = this.read(() => this.#connection.pragma('data_version', { simple: true }));
    return seen !== undefined && seen !== this.#seenVersion;
  }

  close(): void {
    this.#connection.close();
  }

  #open(waitMs: number): void {
    if (this.#path === null) return;
    try {
      const file = openFile(this.#path, this.#migrations, waitMs);
      this.#connection.close();
      this.#use(file);
    } catch (error) {
      this.#note(faultOf(error) ?? 'unwritable', error);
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
      const fault = faultOf(cause);
      if (fault) this.#note(fault, cause);
      if (fault && isLasting(fault)) this.#setAside();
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
      if (this.#connection.inTransaction) this.#connection.exec('ROLLBACK');
    }
  }

  #prepared(sql: string): Statement {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  #note(fault: Fault, cause: unknown): void {
    this.#trouble = { fault, problem: describeFault(fault, this.#path ?? 'the database', cause) };
  }

  #setAside(): void {
    closeUntouched(this.#connection);
    this.#use(openMemory(MIGRATIONS));
  }

  #use(connection: Connection): void {
    this.#connection = connection;
    this.#statements.clear();
  }
}

/** Never throws: see its `problem`. */
export function openDatabase(folder: string, migrations: readonly string[] = MIGRATIONS): Database {
  return new Database(join(folder, 'probedeck.sqlite'), migrations);
}

/** For a source that is never changed, and so has nothing to keep. */
export function openScratchDatabase(): Database {
  return new Database(null, MIGRATIONS);
}

/** For a table with `cluster_uid` and `cluster_address`, given a ClusterIdentity. The same rule as `isSameCluster`. */
export const OF_CLUSTER = 'coalesce(cluster_uid = @uid, cluster_address = @address)';
