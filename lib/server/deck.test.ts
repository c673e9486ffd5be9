import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { CLUSTER, storedChange } from '@/fixtures/changes';
import { recordOf } from '@/fixtures/manifests';
import { manifestsOf, NOW } from '@/fixtures/scenes';
import { ChangeStore } from '../history/change-store';
import { openScratchDatabase } from '../history/database';
import { ProbedeckError } from '../model/errors';
import { loadConfig } from './config/config';
import { Deck } from './deck';

const config = await loadConfig(undefined, { XDG_CONFIG_HOME: '/nonexistent' });
const ADA = { name: 'ada', identity: null, canSee: () => true };
const A_FEW_ROUNDS_MS = 5000;

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Decks of one server. The Deployment that `storedChange` is about is gone from their cluster. */
function serverOf(sources) {
  const database = openScratchDatabase();
  const movers = [];
  const decks = Object.entries(sources).map(([context, { state = 'live', ...own }]) => {
    const source = {
      key: context,
      context,
      kubectlFlags: [],
      writer: { read: () => Promise.reject(new ProbedeckError('not-found', 'It is gone.')) },
      start() {},
      status: () => ({ kind: 'cluster', name: context, state, synced: true, staleSince: null, gaps: [] }),
      identity: () => CLUSTER,
      now: () => NOW,
      watches: () => true,
      seesEvents: () => true,
      locate: () => null,
      healthChecks: () => [],
      ...own,
    };
    const listeners = { onMove: () => movers.push(context), onError: (message) => expect.fail(message) };
    return new Deck({
      source,
      config,
      database,
      metrics: null,
      readOnly: false,
      label: null,
      peers: () => decks,
      ...listeners,
    });
  });
  for (const deck of decks) deck.start();
  return { decks, movers, store: new ChangeStore(database) };
}

describe('two contexts for one cluster', () => {
  it.each([
    ['the one that made it', {}, 'admin'],
    ['the other while the first is cut off', { state: 'stale' }, 'viewer'],
    ['the other where the first does not read its namespace', { watches: () => false }, 'viewer'],
    ['the other once the first leads elsewhere', { identity: () => ({ uid: 'other', address: 'other' }) }, 'viewer'],
  ])('leave a change to %s', async (_, admin, judge) => {
    const { store, movers } = serverOf({ viewer: {}, admin });
    store.save(storedChange({}, { context: 'admin' }));
    await vi.advanceTimersByTimeAsync(A_FEW_ROUNDS_MS);
    expect(movers).toEqual([judge]);
  });

  it('both tell their viewers that a change has moved on', async () => {
    const { store, decks } = serverOf({ viewer: {}, admin: {} });
    const heard = [];
    for (const deck of decks) deck.subscribe(ADA, (topics) => heard.push(`${deck.context}: ${topics}`));
    store.save(storedChange({}, { context: 'admin' }));
    await vi.advanceTimersByTimeAsync(A_FEW_ROUNDS_MS);
    expect(heard.sort()).toEqual(['admin: changes', 'viewer: changes']);
  });

  it('are not both held by a change that has stalled', () => {
    const { store, decks } = serverOf({ viewer: {}, admin: {} });
    store.save(storedChange({}, { context: 'admin', state: 'stalled' }));
    expect(decks.map((deck) => deck.isBusy())).toEqual([false, true]);
  });
});

it('is busy for as long as a probe test runs', async () => {
  let fail;
  const caller = { access: async () => ({ allowed: true }), call: () => new Promise((_, reject) => (fail = reject)) };
  const start = ({ upsert }) => manifestsOf({ pods: [{}] }).forEach((manifest) => upsert(recordOf(manifest)));
  const [deck] = serverOf({ prod: { start, agentOf: () => ({ caller }) } }).decks;
  const [{ id }] = deck.containers.list(ADA, { sort: 'name', offset: 0, limit: 1 }).containers;
  await deck.containers.startTest(ADA, id, { probe: 'liveness' });
  expect(deck.isBusy()).toBe(true);
  fail(new Error('No route.'));
  await vi.advanceTimersByTimeAsync(0);
  expect(deck.isBusy()).toBe(false);
});
