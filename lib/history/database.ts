import { closeSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite, { type Database } from 'better-sqlite3';
import { messageOf, ProbedeckError } from '../model/errors';
import { MIGRATIONS } from './migrations';

function migrate(database: Database, migrations: readonly string[]): void {
  // Immediate, so that two servers starting on one folder take turns.
  database
    .transaction(() => {
      const version = database.pragma('user_version', { simple: true }) as number;
      if (version > migrations.length) throw new Error('a newer Probedeck wrote it');
      for (const step of migrations.slice(version)) database.exec(step);
      database.pragma(`user_version = ${migrations.length}`);
    })
    .immediate();
}

export function openDatabase(folder: string, migrations: readonly string[] = MIGRATIONS): Database {
  const path = join(folder, 'probedeck.sqlite');
  let database: Database | undefined;
  try {
    // Undo needs probes as they were, secrets included, so the file is its owner's alone.
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    closeSync(openSync(path, 'a', 0o600));
    database = new Sqlite(path);
    database.pragma('journal_mode = WAL');
    // A change must be on disk before it is sent.
    database.pragma('synchronous = FULL');
    database.pragma('foreign_keys = ON');
    migrate(database, migrations);
    return database;
  } catch (cause) {
    database?.close();
    const message = `Cannot use ${path} (${messageOf(cause)}): choose another folder with --data-dir.`;
    throw new ProbedeckError('storage', message, { cause });
  }
}

/** For a source that is never changed, and so has nothing to keep. */
export function openScratchDatabase(): Database {
  const database = new Sqlite(':memory:');
  migrate(database, MIGRATIONS);
  return database;
}

/** For a table with `cluster_uid` and `cluster_address`, given a ClusterIdentity. The same rule as `isSameCluster`. */
export const OF_CLUSTER = 'coalesce(cluster_uid = @uid, cluster_address = @address)';
