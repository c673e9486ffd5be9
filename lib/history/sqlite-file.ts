import { closeSync, existsSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
// It has the API of node:sqlite, which Node 20 lacks, and its npm package includes the compiled addon.
import { DatabaseSync, type DatabaseSyncInstance as Connection } from '@photostructure/sqlite';
import { maskText, secretsIn } from '../model/masking/masking';
import type { SomeProbes } from '../model/probe/probe';
import { withoutNul } from './statement';
import { resultCodeOf, SQLITE, UnusableFileError } from './storage-problems';

/** How long another server's write is waited for. Nothing else runs meanwhile. */
export const BUSY_WAIT_MS = 5000;

export function readPragma(connection: Connection, pragma: string): unknown {
  return Object.values(connection.prepare(`PRAGMA ${pragma}`).get() as object)[0];
}

/** How many migrations it has had. Throws if that is more than this release knows. */
export function versionOf(connection: Connection, migrations: readonly string[]): number {
  const version = readPragma(connection, 'user_version') as number;
  if (version > migrations.length) throw new UnusableFileError('newer');
  return version;
}

/** If it throws, closing the connection rolls it back. */
function migrate(connection: Connection, migrations: readonly string[]): void {
  if (versionOf(connection, migrations) === migrations.length) return;
  connection.function('holds_secret', (probes: string) =>
    Number(Object.values(JSON.parse(probes) as SomeProbes).some((probe) => secretsIn(probe).length > 0)),
  );
  // It takes bytes, since the driver would cut text at a NUL character.
  connection.function('mask_log', (bytes: Uint8Array) => maskText(withoutNul(new TextDecoder().decode(bytes))));
  // Immediate, so that two servers starting on one folder take turns.
  connection.exec('BEGIN IMMEDIATE');
  for (const step of migrations.slice(versionOf(connection, migrations))) connection.exec(step);
  connection.exec(`PRAGMA user_version = ${migrations.length}; COMMIT`);
}

/** Read-only, since any other connection folds the write-ahead log into the file as it closes. */
export function withReadOnly(path: string, work: (connection: Connection) => void): void {
  const connection = new DatabaseSync(path, { readOnly: true, timeout: BUSY_WAIT_MS });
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
    // A crash interrupted the file's first write. A read-write connection will roll that back.
    if (resultCodeOf(error) === SQLITE.READONLY_ROLLBACK) return;
    throw error;
  }
  if (readPragma(connection, 'quick_check(1)') !== 'ok') throw new UnusableFileError('damaged');
}

/** Writes nothing to a file that is damaged, or newer. */
export function openFile(path: string, migrations: readonly string[], waitMs: number): Connection {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  // Undo needs probes as they were, secrets included, so only the owner may read the file.
  if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600));
  withReadOnly(path, (connection) => inspect(connection, migrations));
  const connection = new DatabaseSync(path, { timeout: waitMs });
  try {
    connection.exec('PRAGMA journal_mode = WAL');
    // A change must be on disk before it is sent.
    connection.exec('PRAGMA synchronous = FULL');
    connection.exec('PRAGMA foreign_keys = ON');
    migrate(connection, migrations);
    return connection;
  } catch (error) {
    connection.close();
    throw error;
  }
}

export function openMemory(migrations: readonly string[]): Connection {
  const connection = new DatabaseSync(':memory:');
  migrate(connection, migrations);
  return connection;
}

/** Only the last connection to close writes to the file, and a read-only one cannot. */
export function closeUntouched(connection: Connection, path: string): void {
  try {
    withReadOnly(path, (last) => {
      readPragma(last, 'user_version');
      connection.close();
    });
  } catch {
    // It cannot even be read. Left open, it is not written to either.
  }
}
