import { expect, it, vi } from 'vitest';
import { containerOf, NOW, probeTest } from '@/fixtures/scenes';
import { openScratchDatabase } from '../../history/database';
import { TestResults } from './test-results';

const container = containerOf({ pods: [{}] });

function setUp() {
  const database = openScratchDatabase();
  const start = ({ now = NOW, uid = 'here' } = {}) =>
    new TestResults({ identity: () => ({ uid, address: uid }), now: () => now }, database);
  return { database, start, rows: () => database.all('SELECT id FROM probe_tests').length };
}

it('keeps the five newest over a restart, and ends one that was running', () => {
  const { start, rows } = setUp();
  const before = start();
  for (const id of 'abcdef') before.save(container, { ...probeTest(200, 12), id, state: 'running', samples: [] });
  before.save(container, { ...probeTest(200, 12), id: 'e' });
  before.save(container, { ...probeTest(200, 12), id: 'f', state: 'running' });
  const [newest, ...rest] = start().of(container);
  expect(newest).toMatchObject({ id: 'f', state: 'failed', samples: [{ seconds: 12 }] });
  expect(rest.map(({ id, state }) => `${id} ${state}`)).toEqual(['e done', 'd failed', 'c failed', 'b failed']);
  expect(rows()).toBe(5);
});

it('has none for another image, another cluster, or an hour later', () => {
  const { start, rows } = setUp();
  start().save(container, probeTest(200, 12));
  expect(start().of(containerOf({ app: { image: 'web:next' }, pods: [{}] }))).toEqual([]);
  expect(start({ uid: 'there' }).of(container)).toEqual([]);
  const later = start({ now: NOW + 3_600_000 });
  expect(later.of(container)).toEqual([]);
  later.forgetOld();
  expect(rows()).toBe(0);
});

it('keeps a test in memory when it cannot be stored', () => {
  const { database, start, rows } = setUp();
  vi.spyOn(database, 'problem', 'get').mockReturnValue('The disk is full.');
  const results = start();
  results.save(container, probeTest(200, 12));
  expect([results.of(container).length, rows()]).toEqual([1, 0]);
});
