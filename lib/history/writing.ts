import type { Database } from 'better-sqlite3';
import { messageOf, ProbedeckError } from '../model/errors';

/** Adds the row, or replaces the one that has its key. */
export function upsert(database: Database, table: string, key: string, row: object): void {
  const columns = Object.keys(row);
  database
    .prepare(
      `INSERT INTO ${table} (${columns.join()}) VALUES (${columns.map((column) => `@${column}`).join()})
       ON CONFLICT (${key}) DO UPDATE SET ${columns.map((column) => `${column} = @${column}`).join()}`,
    )
    .run(row);
}

/** Makes all the writes, or none. */
export function record(database: Database, writes: () => void): void {
  try {
    database.transaction(writes)();
  } catch (cause) {
    const message = `The change cannot be recorded (${messageOf(cause)}): check the data folder.`;
    throw new ProbedeckError('storage', message, { cause });
  }
}
