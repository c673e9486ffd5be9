import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import {
  closeSync,
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { DatabaseSync } from '@photostructure/sqlite';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { CLUSTER, storedChange } from '@/fixtures/changes';
import { copyInto } from '@/fixtures/old-database';
import { containerOf, looping, NOW, TIMEOUT } from '@/fixtures/scenes';
import { entriesOf } from '../engine/history/entries-of';
import { BatchStore } from './batch-store';
import { ChangeStore } from './change-store';
import { openDatabase, openScratchDatabase } from './database';
import { DEFAULT_LIMITS, HistoryWriter } from './history-writer';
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

const schemaOf = (database) => database.all('SELECT sql FROM sqlite_schema ORDER BY name');
const file = () => join(folder, 'probedeck.sqlite');
const bytes = () => readFileSync(file()).toString('base64');
const idsIn = (database) => new ChangeStore(database).list({ cluster: CLUSTER }, 100).map(({ id }) => id);
const save = (database, id, rest = {}) => new ChangeStore(database).save(storedChange({}, { id, ...rest }));

function scribble(position) {
  const descriptor = openSync(file(), 'r+');
  writeSync(descriptor, 'junk'.repeat(100), position);
  closeSync(descriptor);
}

function startOf(database, table) {
  const [{ rootpage }] = database.all('SELECT rootpage FROM sqlite_schema WHERE name = @table', { table });
  return (rootpage - 1) * database.all('PRAGMA page_size')[0].page_size;
}

const BATCH = {
  id: 'batch-1',
  cluster: CLUSTER,
  context: null,
  actor: 'ada',
  createdAt: NOW,
  title: 'Ensure probes',
  state: 'halted',
  detail: 'It got worse.',
  testRoutes: ['proxy'],
  atOnce: 3,
  items: [],
  skipped: [],
  resumeActor: null,
  undoActor: null,
  identity: null,
  idempotency: { key: 'k', requestHash: 'h' },
};

const rowsOf = (database, tables) => tables.map((table) => database.all(`SELECT * FROM ${table}`));

describe('openDatabase', () => {
  const EARLIER = MIGRATIONS.slice(1).map((_, index) => index + 1);

  it.each(EARLIER)('brings a file of schema %i up to date, with all that it holds', (version) => {
    const change = storedChange(
      { watch: { since: NOW, counted: null }, causeTestRoutes: ['proxy'] },
      { idempotency: { key: 'k', requestHash: 'h' } },
    );
    const current = openScratchDatabase();
    new ChangeStore(current).save(change);
    new ChangeStore(current).saveLog(
      change.id,
      { uid: 'uid-web-0', name: 'web-0' },
      NOW,
      // Step 13 masks the rest.
      `last words, password=[masked]${version < 13 ? '&rest' : ''}`,
    );
    new BatchStore(current).add(BATCH);
    const facts = entriesOf(containerOf({ pods: [looping(TIMEOUT)] }), undefined, NOW);
    // The earlier schemas do not have it.
    for (const failure of facts.failures) failure.startedAt = null;
    new HistoryWriter(current, DEFAULT_LIMITS).record([[{ cluster: CLUSTER, container: 'web' }, facts]], NOW);
    expect(rowsOf(current, ['failures', 'terminations'])).not.toContainEqual([]);
    const tables = using(openDatabase(folder, MIGRATIONS.slice(0, version)), (old) => copyInto(old, current));

    using(openDatabase(folder), (database) => {
      expect(schemaOf(database)).toEqual(schemaOf(current));
      // These two are rewritten, and are compared below as they are read.
      const unchanged = tables.filter((table) => table !== 'steps' && table !== 'logs');
      expect(rowsOf(database, unchanged)).toEqual(rowsOf(current, unchanged));
      expect(new BatchStore(database).get(BATCH.id)).toEqual(tables.includes('batches') ? BATCH : undefined);
      expect(new ChangeStore(database).get(change.id)).toEqual(change);
      expect(new ChangeStore(database).logsOf(change.id)).toMatchObject([{ text: 'last words, password=[masked]' }]);
    });
  });

  it('gives a verdict of version 6 the fields that it lacks', () => {
    const verdict = {
      cause: 'crash',
      confidence: 'confirmed',
      summary: 'It exits.',
      evidence: ['é "quoted"'],
      remedy: null,
    };
    const current = openScratchDatabase();
    save(current, 'judged', { verdict });
    using(openDatabase(folder, MIGRATIONS.slice(0, 6)), (old) => copyInto(old, current));
    expect(using(openDatabase(folder), (database) => new ChangeStore(database).get('judged').verdict)).toEqual({
      ...verdict,
      reason: null,
      quote: null,
      recovered: false,
      provisional: false,
      actions: [],
      testRoutes: ['proxy'],
    });
  });

  it('drops the kubectl commands of version 6 that may hold the end of a secret, and no others', () => {
    const commands = [
      `kubectl patch -p '{"exec":{"command":["mysql","-p'"\${MASKED_LIVENESS_1:?}"';rest"]}}'`,
      `kubectl patch -p '{"httpGet":{"path":"/?token='"\${MASKED_LIVENESS_1:?}"';rest"}}'`,
      `kubectl patch -p '{"httpGet":{"path":"/healthz"},"timeoutSeconds":5}'`,
      `kubectl patch -p '{"exec":{"command":["redis-cli","ping"]}}'`,
    ];
    const handlers = [
      { exec: { command: ['mysql', '-pone;rest'] } },
      { httpGet: { path: '/?token=one;rest' } },
      {},
      { exec: { command: ['redis-cli', 'ping'] } },
    ];
    using(openDatabase(folder, MIGRATIONS.slice(0, 6)), (old) => {
      const current = openScratchDatabase();
      new ChangeStore(current).save(
        ...commands.map((command, id) =>
          storedChange({ command, after: { liveness: handlers[id] } }, { id: `c${id}` }),
        ),
      );
      copyInto(old, current);
    });
    const stored = using(openDatabase(folder), (database) =>
      commands.map((_, id) => new ChangeStore(database).get(`c${id}`).steps[0].command),
    );
    expect(stored).toEqual(['', '', ...commands.slice(2)]);
  });

  it.each([
    ['starting\0\0\npanic: password=hunter22', 'starting\uFFFD\uFFFD\npanic: password=[masked]'],
    ['é', 'é'],
    ['', ''],
  ])('keeps the whole of the saved log %j of version 6, and masks it', (saved, text) => {
    const current = openScratchDatabase();
    save(current, 'logged');
    using(openDatabase(folder, MIGRATIONS.slice(0, 6)), (old) => {
      copyInto(old, current);
      old.run(
        `INSERT INTO logs VALUES ('logged', 'uid', 'web-0', 0, CAST(x'${Buffer.from(saved).toString('hex')}' AS TEXT))`,
        {},
      );
    });
    expect(using(openDatabase(folder), (database) => new ChangeStore(database).logsOf('logged'))).toMatchObject([
      { text },
    ]);
  });

  it('keeps nothing of an upgrade that fails', () => {
    const before = using(openDatabase(folder), schemaOf);
    const failed = openDatabase(folder, [...MIGRATIONS, 'DROP TABLE logs', 'NONSENSE']);
    expect(using(failed, ({ problem }) => problem)).toMatch(/cannot be used/);
    expect(using(openDatabase(folder), schemaOf)).toEqual(before);
  });

  it.skipIf(process.platform === 'win32')('lets only its owner read the files', () => {
    using(openDatabase(folder), () => {
      expect([file(), `${file()}-wal`].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o600]);
    });
  });
});

describe('parameters', () => {
  const select = (parameters) => using(openScratchDatabase(), (db) => db.all('SELECT @text AS text', parameters));

  it('may have keys that the statement does not use', () => {
    expect(select({ text: 'used', other: {} })).toEqual([{ text: 'used' }]);
  });

  it('are refused when one is missing', () => {
    expect(() => select({ txet: 'typo' })).toThrow('@text is missing');
  });

  it('keep the text that follows a NUL character', () => {
    expect(select({ text: 'before\0after' })).toEqual([{ text: 'before\uFFFDafter' }]);
  });
});

describe('a file that cannot be used', () => {
  const NEWER = [...MIGRATIONS, 'CREATE TABLE future (id INTEGER)'];

  function expectSetAside(database, problem) {
    expect(idsIn(database)).toEqual([]);
    expect(database.problem).toMatch(problem);
    expect(() => save(database, 'refused')).toThrow(problem);
    database.close();
  }

  it.each([
    ['has a garbage header', () => scribble(0), /is damaged.*--data-dir/],
    ['was cut short', () => truncateSync(file(), statSync(file()).size / 2), /is damaged/],
    ['has a corrupt page', () => scribble(using(openDatabase(folder), (old) => startOf(old, 'starts'))), /is damaged/],
    ['is newer', () => openDatabase(folder, NEWER).close(), /a newer Probedeck wrote.*Upgrade/],
  ])('is left byte for byte, and takes no change, when it %s', (_, spoil, problem) => {
    using(openDatabase(folder), (database) => save(database, 'old'));
    spoil();
    const before = bytes();
    expectSetAside(openDatabase(folder), problem);
    expect(bytes()).toBe(before);
  });

  it.each([
    ['read', idsIn],
    ['write', (database) => expect(() => save(database, 'new')).toThrow(/is damaged/)],
  ])('is left as it is, with its log, when a %s meets damage later', (_, meet) => {
    const position = using(openDatabase(folder), (old) => (save(old, 'old'), startOf(old, 'steps')));
    const database = openDatabase(folder);
    database.run(`INSERT INTO series (cluster_address, container) VALUES ('only in', 'the log')`);
    scribble(position);
    const before = bytes();
    meet(database);
    expectSetAside(database, /is damaged/);
    expect(bytes()).toBe(before);
    expect(readFileSync(`${file()}-wal`, 'latin1')).toContain('only in');
  });

  it('is called damaged for a value that is no longer JSON', () => {
    const database = openDatabase(folder);
    save(database, 'old');
    database.run(`UPDATE steps SET edits = '[{'`);
    expectSetAside(database, /is damaged/);
  });

  it('is not written to once a newer server has migrated it', () => {
    const database = openDatabase(folder);
    using(openDatabase(folder, NEWER), (newer) => {
      expect(() => save(database, 'old')).toThrow(/a newer Probedeck/);
      expectSetAside(database, /a newer Probedeck/);
      save(newer, 'new');
      expect(idsIn(newer)).toEqual(['new']);
    });
  });

  it.skipIf(process.platform === 'win32')('is called full when a limit on file size stops a write', () => {
    const script = `import { openDatabase } from '${import.meta.dirname}/database.ts';
      const database = openDatabase(process.argv[1]);
      try { database.run('CREATE TABLE large AS SELECT zeroblob(8000000)'); } catch {}
      console.log(database.problem);`;
    const node = [process.execPath, '--import=tsx', '--input-type=module', '-e', script, folder];
    const printed = execFileSync('sh', ['-c', 'ulimit -f 4000 && exec "$@"', 'sh', ...node], { encoding: 'utf8' });
    expect(printed).toMatch(/no disk space/);
  });

  it('is opened after a crash interrupted its first write', () => {
    const crashed = join(folder, 'crashed');
    using(new DatabaseSync(file()), (first) => {
      first.exec('PRAGMA cache_size = 1; BEGIN; CREATE TABLE partial AS SELECT zeroblob(100000)');
      mkdirSync(crashed);
      for (const name of ['probedeck.sqlite', 'probedeck.sqlite-journal']) {
        copyFileSync(join(folder, name), join(crashed, name));
      }
    });
    expect(using(openDatabase(crashed), ({ problem }) => problem)).toBeNull();
  });

  it('is opened once its folder can be made', () => {
    const obstacle = join(folder, 'obstacle');
    writeFileSync(obstacle, '');
    using(openDatabase(join(obstacle, 'data')), (database) => {
      expect(() => save(database, 'refused')).toThrow(/Make .*data and its files writable/);
      rmSync(obstacle);
      save(database, 'kept');
    });
    expect(using(openDatabase(join(obstacle, 'data')), idsIn)).toEqual(['kept']);
  });

  it('is still read while the disk is full, and written again when there is room', () => {
    using(openDatabase(folder), (database) => {
      save(database, 'old');
      database.all('PRAGMA max_page_count = 1');
      expect(() => save(database, 'large', { detail: 'x'.repeat(20_000) })).toThrow(/no disk space.*Free some space/);
      expect(() => save(database, 'small')).toThrow(/no disk space/);
      expect(idsIn(database)).toEqual(['old']);

      database.all('PRAGMA max_page_count = 100000');
      database.recover();
      expect(database.problem).toBeNull();
      save(database, 'new');
      expect(idsIn(database)).toEqual(['new', 'old']);
    });
  });
});

describe('two servers on one file', () => {
  it('wait for each other, and lose no update', async () => {
    const database = openDatabase(folder);
    save(database, 'shared', { detail: 'made' });
    const writing = new Int32Array(new SharedArrayBuffer(4));
    const other = new Worker(
      `const { parentPort, workerData: { path, writing } } = require('node:worker_threads');
       const connection = new (require('@photostructure/sqlite').DatabaseSync)(path);
       connection.exec("BEGIN IMMEDIATE; UPDATE changes SET detail = detail || ', theirs'");
       parentPort.postMessage('locked');
       Atomics.wait(writing, 0, 0);
       Atomics.wait(writing, 0, 1, 50);
       connection.exec('COMMIT');
       connection.close();`,
      { eval: true, workerData: { path: file(), writing } },
    );
    await once(other, 'message');
    Atomics.store(writing, 0, 1);
    Atomics.notify(writing, 0);
    const store = new ChangeStore(database);
    store.update('shared', (change) => ({ ...change, detail: `${change.detail}, ours` }));
    expect(store.get('shared').detail).toBe('made, theirs, ours');
    await once(other, 'exit');
    database.close();
  });

  it('go on reading while something keeps it locked, and write again once that lets go', () => {
    using(openDatabase(folder), (database) => {
      save(database, 'old');
      database.all('PRAGMA busy_timeout = 0');
      using(new DatabaseSync(file()), (other) => {
        other.exec('BEGIN IMMEDIATE');
        expect(() => save(database, 'refused')).toThrow(/another program keeps .* locked/);
        expect(idsIn(database)).toEqual(['old']);
      });
      save(database, 'new');
      expect(idsIn(database)).toEqual(['new', 'old']);
    });
  });

  it('notice what the other wrote', () => {
    using(openDatabase(folder), (database) => {
      database.wasWrittenElsewhere();
      save(database, 'ours');
      expect(database.wasWrittenElsewhere()).toBe(false);
      using(openDatabase(folder), (other) => save(other, 'theirs'));
      expect(database.wasWrittenElsewhere()).toBe(true);
    });
  });
});
