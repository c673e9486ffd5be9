import { describe, expect, it } from 'vitest';
import { CLUSTER, storedChange } from '@/fixtures/changes';
import { viewBatch, wordedFor } from './batch/batch-view';
import { viewChange } from './change-view';
import { otherNamespacesReached, seesChange, visiblePage } from './visibility';

const identity = { name: 'ada', groups: [] };
const EVERYTHING = { identity, canSee: () => true };
const IN_SHOP = { identity, canSee: (namespace) => namespace === 'shop' };
const WITHOUT_EXEC = { identity, canSee: (_, permission) => permission !== 'exec-tests' };
const PODS_IN_SHOP = { identity, canSee: (namespace, sight = 'pods') => namespace === 'shop' && sight === 'pods' };

describe('a stored change', () => {
  it('is hidden where it reaches a namespace that is', () => {
    expect(seesChange(IN_SHOP, CLUSTER, storedChange())).toBe(true);
    expect(seesChange(IN_SHOP, CLUSTER, storedChange({}, { alsoReaches: ['bank'] }))).toBe(false);
  });

  it('is not shown on the strength of rights in another cluster', () => {
    const other = { uid: 'other', address: 'other' };
    expect(seesChange(EVERYTHING, other, storedChange())).toBe(false);
    expect(seesChange({ canSee: () => true }, other, storedChange())).toBe(true);
  });

  it.each([
    ['node-pressure', EVERYTHING, true],
    ['node-pressure', IN_SHOP, false],
    ['oom', IN_SHOP, true],
    ['oom', PODS_IN_SHOP, false],
  ])('keeps its verdict of %s from those who could not have come to it (%#)', (cause, viewer, shown) => {
    const verdict = { cause, summary: 'The reason.', testRoutes: [] };
    const change = storedChange(
      { causeBefore: cause },
      { state: 'not-cured', verdict, detail: 'It is still restarting. The reason.' },
    );
    expect(viewChange('key', viewer, change)).toMatchObject(
      shown ? { verdict, detail: change.detail } : { verdict: null, detail: 'It is still restarting.' },
    );
    expect(viewChange('key', viewer, change).steps[0].causeBefore).toBe(shown ? cause : null);
  });

  it.each([
    [['proxy'], ['exec'], { verdict: null, steps: [{ causeBefore: 'timeout' }] }],
    [['exec'], [], { verdict: { cause: 'hang' }, steps: [{ causeBefore: null }] }],
  ])('needs the permissions of only the tests that each verdict rests on: %j, %j', (before, testRoutes, seen) => {
    const change = storedChange({ causeTestRoutes: before }, { verdict: { cause: 'hang', testRoutes } });
    expect(viewChange('key', WITHOUT_EXEC, change)).toMatchObject(seen);
  });

  it('tells only its maker what quotas and autoscalers said', () => {
    const risks = ['no-room', 'no-room', 'autoscaler'].map((code, index) => ({ code, message: `Private ${index}` }));
    const change = storedChange({}, { identity, risks });
    expect(viewChange('key', IN_SHOP, change).risks).toEqual(risks);
    expect(viewChange('key', { ...IN_SHOP, identity: { name: 'bob', groups: [] } }, change).risks).toEqual(
      ['no-room', 'autoscaler'].map((code) => ({ code, message: expect.not.stringContaining('Private') })),
    );
  });
});

it('refuses a change that reaches beyond what its maker sees, and names nothing there', () => {
  const reached = ['shop', 'bank'].map((namespace) => ({ workload: { ref: { namespace } } }));
  const target = { kind: 'Fleet', name: 'all', namespace: 'shop' };
  expect(otherNamespacesReached(EVERYTHING, target, reached)).toEqual(['bank']);
  expect(() => otherNamespacesReached(IN_SHOP, target, reached)).toThrow(
    /^This setting of Fleet all also covers workloads that you may not see\.$/,
  );
});

it('says that a batch halted, but why only to those who may know', () => {
  const batch = { items: [{ ...storedChange().steps[0], alsoReaches: [] }] };
  const detail = 'Deployment web in shop got worse. Unrelated workloads on node a began to fail together.';
  const wordsFor = (viewer, ...testRoutes) => wordedFor(viewer, batch, { detail, testRoutes });
  expect([wordsFor(EVERYTHING, 'exec'), wordsFor(WITHOUT_EXEC, 'proxy')]).toEqual([detail, detail]);
  for (const words of [wordsFor(IN_SHOP), wordsFor(WITHOUT_EXEC, 'exec')])
    expect(words).toBe('Deployment web in shop got worse.');
});

it("leaves out of a batch a change that has come to reach beyond its viewer's namespaces", () => {
  const change = storedChange({}, { alsoReaches: ['bank'], detail: 'It also covers vault.' });
  const item = { target: change.steps[0].target, edits: [], risks: [], kept: null, skipped: null };
  const itemsFor = (viewer) =>
    viewBatch('key', viewer, { items: [item], skipped: [], createdAt: 0 }, [
      { item, state: change.state, change, undo: change },
    ]).items;
  expect(itemsFor(EVERYTHING)).toMatchObject([
    { detail: change.detail, change: { id: change.id }, undo: { id: change.id } },
  ]);
  expect(itemsFor(IN_SHOP)).toMatchObject([{ state: 'rolling-out', detail: null, change: null, undo: null }]);
});

it('fills a page from among hidden rows, and names none of them as its cursor', () => {
  const rows = Array.from({ length: 500 }, (_, index) => ({ id: `${index}` }));
  const read = (before, limit) => rows.slice(before ? Number(before) + 1 : 0).slice(0, limit);
  const pageAfter = (cursor) => visiblePage(read, ({ id }) => id % 200 === 50, { cursor, limit: 2 });
  expect(pageAfter()).toEqual({ page: [{ id: '50' }, { id: '250' }], next: '250' });
  expect(pageAfter('250')).toEqual({ page: [{ id: '450' }], next: null });
});
