import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { storedChange } from '@/fixtures/changes';
import { NOW } from '@/fixtures/scenes';
import { ChangeStore } from './change-store';
import { openDatabase, openScratchDatabase } from './database';
import { MIGRATIONS } from './migrations';

let folder;
beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), 'probedeck-'))));
afterEach(() => rmSync(folder, { recursive: true }));

function using(database, work) {
  try {
    return work(database);
  } finally {
    database.close();
  }
}

const schemaOf = (database) => database.prepare('SELECT sql FROM sqlite_schema ORDER BY name').all();

/** Written with the old schema's own columns, as an old release would have. */
function copyInto(old, current) {
  for (const table of ['changes', 'steps', 'logs']) {
    const columns = old.pragma(`table_info(${table})`).map(({ name }) => name);
    const insert = old.prepare(`INSERT INTO ${table} VALUES (${columns.map((name) => `@${name}`)})`);
    for (const row of current.prepare(`SELECT ${columns} FROM ${table}`).all()) insert.run(row);
  }
}

describe('openDatabase', () => {
  it.each([1, 2])('brings a file of schema %i up to date, with all that it holds', (version) => {
    const change = storedChange(
      { watch: { since: NOW, counted: null } },
      { idempotency: { key: 'k', requestHash: 'h' } },
    );
    const current = openScratchDatabase();
    new ChangeStore(current).save(change);
    new ChangeStore(current).saveLog(change.id, { uid: 'uid-web-0', name: 'web-0' }, NOW, 'last words');
    using(openDatabase(folder, MIGRATIONS.slice(0, version)), (old) => copyInto(old, current));

    using(openDatabase(folder), (database) => {
      expect(schemaOf(database)).toEqual(schemaOf(current));
      expect(new ChangeStore(database).get(change.id)).toEqual(change);
      expect(new ChangeStore(database).logsOf(change.id)).toMatchObject([{ text: 'last words' }]);
    });
  });

  it('refuses a newer schema, and leaves it usable', () => {
    const newer = [...MIGRATIONS, 'CREATE TABLE future (id INTEGER)'];
    openDatabase(folder, newer).close();
    expect(() => openDatabase(folder)).toThrow(/a newer Probedeck wrote it.*--data-dir/);
    expect(() => openDatabase(folder, newer).close()).not.toThrow();
  });

  it('keeps nothing of an upgrade that fails', () => {
    const before = using(openDatabase(folder), schemaOf);
    expect(() => openDatabase(folder, [...MIGRATIONS, 'DROP TABLE logs', 'NONSENSE'])).toThrow(/Cannot use/);
    expect(using(openDatabase(folder), schemaOf)).toEqual(before);
  });

  it.skipIf(process.platform === 'win32')('lets only its owner read the files', () => {
    using(openDatabase(folder), ({ name }) => {
      expect([name, `${name}-wal`].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o600]);
    });
  });
});
