import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { CLUSTER, storedChange } from '@/fixtures/changes';
import { recordOf } from '@/fixtures/manifests';
import { manifestsOf, NOW } from '@/fixtures/scenes';
import { ChangeStore } from '../history/change-store';
import { openScratchDatabase } from '../history/database';
import { ProbedeckError } from '../model/api/errors';
import { loadConfig } from '../config/config';
import { Engine } from './engine';
import { Siblings } from './siblings';

const config = await loadConfig(undefined, { XDG_CONFIG_HOME: '/nonexistent' });
const ADA = { name: 'ada', identity: null, canSee: () => true };
const A_FEW_ROUNDS_MS = 5000;

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Engines of one server. The Deployment that `storedChange` is about is gone from their cluster. */
function serverOf(sources) {
  const database = openScratchDatabase();
  const movers = [];
  const siblings = new Siblings();
  const engines = Object.entries(sources).map(([context, { state = 'live', ...own }]) => {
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
    return new Engine(
      {
        source,
        config,
        database,
        metrics: null,
        readOnly: false,
        label: null,
        ...listeners,
      },
      siblings,
    );
  });
  for (const engine of engines) engine.start();
  return { engines, movers, store: new ChangeStore(database) };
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
    const { store, engines } = serverOf({ viewer: {}, admin: {} });
    const heard = [];
    for (const engine of engines) engine.subscribe(ADA, (topics) => heard.push(`${engine.context}: ${topics}`));
    store.save(storedChange({}, { context: 'admin' }));
    await vi.advanceTimersByTimeAsync(A_FEW_ROUNDS_MS);
    expect(heard.sort()).toEqual(['admin: changes', 'viewer: changes']);
  });

  it('are not both held by a change that has stalled', () => {
    const { store, engines } = serverOf({ viewer: {}, admin: {} });
    store.save(storedChange({}, { context: 'admin', state: 'stalled' }));
    expect(engines.map((engine) => engine.isBusy())).toEqual([false, true]);
  });
});

it('is busy for as long as a probe test runs', async () => {
  let fail;
  const caller = {
    roundTripSeconds: async () => 0,
    access: async () => ({ allowed: true }),
    call: () => new Promise((_, reject) => (fail = reject)),
  };
  const start = ({ upsert }) => manifestsOf({ pods: [{}] }).forEach((manifest) => upsert(recordOf(manifest)));
  const [engine] = serverOf({ prod: { start, clientFor: () => ({ caller }) } }).engines;
  const [{ id }] = engine.containers.list(ADA, { sort: 'name', offset: 0, limit: 1 }).containers;
  await engine.containers.startTest(ADA, id, { probe: 'liveness' });
  expect(engine.isBusy()).toBe(true);
  fail(new Error('No route.'));
  await vi.advanceTimersByTimeAsync(0);
  expect(engine.isBusy()).toBe(false);
});
