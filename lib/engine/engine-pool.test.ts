import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { EnginePool, MIN_IDLE_MS, IDLE_MS, MAX_CONNECTED } from './engine-pool';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const UNMARKED = { readOnly: null, protected: null };

const engineOf = (context) => ({
  context,
  busy: false,
  synced: true,
  start: vi.fn(),
  stop: vi.fn(),
  isBusy() {
    return this.busy;
  },
  sourceStatus() {
    return { synced: this.synced };
  },
});

async function start({ unfinished = [], offered = [], readOnly = false } = {}) {
  const errors = [];
  const engines = new EnginePool({
    home: engineOf('home'),
    catalog: { entry: (name) => ({ name }), entries: () => offered.map((name) => ({ name, restrictions: UNMARKED })) },
    readOnly,
    open: async ({ name }) => (name === 'broken' ? Promise.reject(new Error('It has no user.')) : engineOf(name)),
    unfinished: () => unfinished,
    onError: (message) => errors.push(message),
  });
  await engines.start();
  return {
    errors,
    list: () => engines.list().contexts,
    use: (name) => engines.of(name),
    names: () => engines.connected().map(({ context }) => context),
  };
}

it('connects once, however many requests come together', async () => {
  const { use, names } = await start();
  const [first, second] = await Promise.all([use('a'), use('a'), use('home')]);
  expect(second).toBe(first);
  expect(first.start).toHaveBeenCalledOnce();
  expect(names()).toEqual(['home', 'a']);
});

it.each([true, false])('with readOnly %s, lists a context as that before it is connected', async (readOnly) => {
  const { list } = await start({ offered: ['a'], readOnly });
  expect(list()).toEqual([{ name: 'a', home: false, connected: false, readOnly, protected: false }]);
});

it('lets the idle go, and counts from when one was last used or busy', async () => {
  const { use, names } = await start();
  const [idle, busy] = await Promise.all([use('idle'), use('busy'), use('used')]);
  busy.busy = true;
  await vi.advanceTimersByTimeAsync(IDLE_MS / 2);
  await use('used');
  await vi.advanceTimersByTimeAsync(IDLE_MS / 2);
  expect(names()).toEqual(['home', 'busy', 'used']);
  expect(idle.stop).toHaveBeenCalledOnce();

  busy.busy = false;
  await vi.advanceTimersByTimeAsync(IDLE_MS / 2);
  expect(names()).toEqual(['home', 'busy']);
  await vi.advanceTimersByTimeAsync(IDLE_MS / 2);
  expect(names()).toEqual(['home']);
  expect(await use('idle')).not.toBe(idle);
});

it('refuses one too many, until another has been idle for a while', async () => {
  const { use, names } = await start();
  const guests = await Promise.all(Array.from({ length: MAX_CONNECTED - 1 }, (_, index) => use(`c${index}`)));
  guests[0].busy = true;
  await expect(use('more')).rejects.toMatchObject({
    code: 'too-many',
    message: expect.stringContaining('12 contexts'),
  });

  await vi.advanceTimersByTimeAsync(MIN_IDLE_MS);
  await use('more');
  expect(guests.filter(({ stop }) => stop.mock.calls.length > 0)).toEqual([guests[1]]);
  expect(names()).toHaveLength(MAX_CONNECTED);
});

it('takes up unfinished work in the contexts that it offers, and waits for a cluster that is down', async () => {
  const { use, names, errors } = await start({
    unfinished: ['broken', 'down', 'hidden'],
    offered: ['broken', 'down', 'quiet'],
  });
  expect(names()).toEqual(['home', 'down']);
  expect(errors).toEqual(['The changes in progress in "broken" are not followed. It has no user.']);
  for (const name of ['down', 'quiet']) (await use(name)).synced = false;
  await vi.advanceTimersByTimeAsync(2 * IDLE_MS);
  expect(names()).toEqual(['home', 'down']);
});
