import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf, ProbedeckError } from '../model/api/errors';
import { databasePathIn, openDatabase, type Database } from './database';
import { withReadOnly } from './sqlite-file';

/** A copy of what a server has stored, which a command may add to without touching it. Null where there is none. */
export function openDatabaseCopy(folder: string): Database | null {
  const path = databasePathIn(folder);
  if (!existsSync(path)) return null;
  const copyFolder = mkdtempSync(join(tmpdir(), 'probedeck-history-'));
  process.once('exit', () => rmSync(copyFolder, { recursive: true, force: true }));
  try {
    withReadOnly(path, (connection) => connection.prepare('VACUUM INTO ?').run(databasePathIn(copyFolder)));
  } catch (cause) {
    throw new ProbedeckError('storage', `Cannot read the history in ${path}: ${messageOf(cause)}.`, { cause });
  }
  const copy = openDatabase(copyFolder);
  if (copy.problem) throw new ProbedeckError('storage', copy.problem.replaceAll(databasePathIn(copyFolder), path));
  return copy;
}
