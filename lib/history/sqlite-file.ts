import { closeSync, existsSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import Sqlite, { type Database as Connection } from 'better-sqlite3';
import { secretsIn } from '../model/masking/masking';
import type { SomeProbes } from '../model/probe/probe';
import { Unusable } from './faults';

/** How long another server's write is waited for. Nothing else runs meanwhile. */
export const BUSY_WAIT_MS = 5000;

/** How many migrations it has had. Throws if that is more than this release knows. */
export function versionOf(connection: Connection, migrations: readonly string[]): number {
  const version = connection.pragma('user_version', { simple: true }) as number;
  if (version > migrations.length) throw new Unusable('newer');
  return version;
}

function migrate(connection: Connection, migrations: readonly string[]): void {
  if (versionOf(connection, migrations) === migrations.length) return;
  connection.function('holds_secret', (probes: string) =>
    Number(Object.values(JSON.parse(probes) as SomeProbes).some((probe) => secretsIn(probe).length > 0)),
  );
  // Immediate, so that two servers starting on one folder take turns.
  connection
    .transaction(() => {
      for (const step of migrations.slice(versionOf(connection, migrations))) connection.exec(step);
      connection.pragma(`user_version = ${migrations.length}`);
    })
    .immediate();
}

/** Read-only, since any other connection folds the write-ahead log into the file as it closes. */
function reading(path: string, work: (connection: Connection) => void): void {
  const connection = new Sqlite(path, { readonly: true });
  try {
    work(connection);
  } finally {
    connection.close();
  }
}

function inspect(connection: Connection, migrations: readonly string[]): void {
  try {
    versionOf(connection, migrations);
  } catch (error) {
    // A crash cut its very first write short, which a connection that may write rolls back.
    if ((error as NodeJS.ErrnoException).code === 'SQLITE_READONLY_ROLLBACK') return;
    throw error;
  }
  if (connection.pragma('quick_check(1)', { simple: true }) !== 'ok') throw new Unusable('damaged');
}

/** Writes nothing to a file that is damaged, or newer. */
export function openFile(path: string, migrations: readonly string[], waitMs: number): Connection {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  // Undo needs probes as they were, secrets included, so the file is its owner's alone.
  if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600));
  reading(path, (connection) => inspect(connection, migrations));
  const connection = new Sqlite(path, { timeout: waitMs });
  try {
    connection.pragma('journal_mode = WAL');
    // A change must be on disk before it is sent.
    connection.pragma('synchronous = FULL');
    connection.pragma('foreign_keys = ON');
    migrate(connection, migrations);
    return connection;
  } catch (error) {
    connection.close();
    throw error;
  }
}

export function openMemory(migrations: readonly string[]): Connection {
  const connection = new Sqlite(':memory:');
  migrate(connection, migrations);
  return connection;
}

/** Only the last connection to close writes to the file, and a read-only one cannot. */
export function closeUntouched(connection: Connection): void {
  try {
    reading(connection.name, (last) => {
      last.pragma('user_version');
      connection.close();
    });
  } catch {
    // It cannot even be read. Left open, it is not written to either.
  }
}
