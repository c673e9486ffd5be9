import { once } from 'node:events';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { onTestFinished } from '../../../../scripts/test-cleanup';
import { RELATED_KINDS, PODS } from '../../kinds';
import { ApiError, networkError } from '../client/api-error';
import { describeLag } from './gaps';
import { KindWatcher } from './kind-watcher';
import { RetryQueue } from './retry-queue';
import { TIME_LIMITS as limits } from '../time-limits';

// Fake timers do not reach Node's promise-based ones.
vi.mock('node:timers/promises', () => ({ setTimeout: (ms) => new Promise((resolve) => setTimeout(resolve, ms)) }));

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const pod = (uid) => ({ metadata: { name: uid, uid }, spec: { containers: [] } });
const page = (uids, metadata = {}) => ({ metadata: { resourceVersion: '1', ...metadata }, items: uids.map(pod) });
const forever = () => new Promise(() => {});
const refuse = (status, retryAfterMs?) => Promise.reject(new ApiError(status, {}, 'test', retryAfterMs));
const pass = (seconds) => vi.advanceTimersByTimeAsync(seconds * 1000);

/** A watcher of an API server that answers as told. Minutes of faults would take the lab minutes. */
function watchPods({ namespaces = [], found = [], kind = PODS } = {}) {
  const api = { list: vi.fn(async () => page(['a'])), watch: vi.fn(forever) };
  const parsed = async (request, parse) => parse(Buffer.from(JSON.stringify(await api.list(request))));
  const client = { json: api.list, parsed, lines: api.watch, retrying: () => client };
  const retries = new RetryQueue(limits.retrySpacingMs);
  const uids = new Set();
  const sink = { upsert: ({ ref }) => uids.add(ref.uid), remove: (uid) => uids.delete(uid) };
  const findNamespaces = async () => found;
  const watcher = new KindWatcher({ client, kind, namespaces, findNamespaces, sink, limits, retries, onChange() {} });
  const stopping = new AbortController();
  onTestFinished(() => stopping.abort());
  queueMicrotask(() => watcher.run(stopping.signal));
  return { api, watcher, held: () => [...uids] };
}

function stayOpen(_, { onOpen }) {
  onOpen();
  return forever();
}

async function expire(_, { onOpen, onLine }) {
  onOpen();
  onLine({ type: 'ERROR', object: { code: 410 } });
}

describe('KindWatcher', () => {
  it.each([
    ['fails', () => refuse(500)],
    ['ends at once', async (_, { onOpen }) => onOpen()],
    ['expires at once', expire],
  ])('backs off from a watch that always %s', async (_, watch) => {
    const { api } = watchPods();
    api.watch.mockImplementation(watch);
    await pass(120);
    expect(api.watch.mock.calls.length).toBeGreaterThan(10);
    expect(api.watch.mock.calls.length).toBeLessThan(25);
  });

  it('says that Services are listed only where, and for as long as, they are', async () => {
    const { api, watcher, held } = watchPods({ kind: RELATED_KINDS[0], found: ['shop', 'bank'] });
    api.list.mockImplementation(async ({ path }) => (path.includes('/shop/') ? page([]) : refuse(403)));
    api.watch.mockImplementation(() => refuse(410));
    await pass(1);
    expect([watcher.coverage().synced, held()]).toEqual([true, ['shop/ServiceList']]);
    api.list.mockImplementation(() => refuse(403));
    await pass(60);
    expect(held()).toEqual([]);
  });

  it('waits as long as a 429 asks', async () => {
    const { api, watcher } = watchPods();
    api.list.mockImplementationOnce(() => refuse(429, 30_000));
    await pass(29);
    expect(watcher.coverage()).toMatchObject({ synced: false, problem: expect.stringContaining('overloaded') });
    await pass(10);
    expect(watcher.coverage()).toMatchObject({ synced: true, problem: null });
  });

  it('starts a list again when its page token expires, and drops what has gone since', async () => {
    const { api, held } = watchPods();
    api.list.mockResolvedValueOnce(page(['gone'], { continue: 'next' })).mockImplementationOnce(() => refuse(410));
    await pass(1);
    expect(api.list.mock.calls.map(([{ query }]) => query.continue)).toEqual([undefined, 'next', undefined]);
    expect(held()).toEqual(['a']);
  });

  it.each([
    [500, ['b']],
    [429, ['a']],
  ])('lists again after an ERROR event unless it asks for a wait: %i', async (code, expected) => {
    const { api, held } = watchPods();
    api.list.mockResolvedValue(page(['b'], { resourceVersion: '2' })).mockResolvedValueOnce(page(['a']));
    api.watch.mockImplementation(async ({ query }, { onOpen, onLine }) => {
      onOpen();
      if (query.resourceVersion === '1') onLine({ type: 'ERROR', object: { code } });
      return forever();
    });
    await pass(10);
    expect(held()).toEqual(expected);
  });

  it('lists again without delay when a long outage ends in a 410', async () => {
    const { api, watcher, held } = watchPods();
    api.watch.mockImplementation(() => refuse(503));
    await pass(60);
    api.list.mockResolvedValue(page(['b']));
    api.watch.mockImplementation(forever).mockImplementationOnce(expire);
    while (watcher.coverage().problem) await pass(0.1);
    await pass(0.5);
    expect(held()).toEqual(['b']);
    // All watches failed but the one that expired, and the one that is open.
    expect(watcher.count()).toEqual({ kind: 'Pod', records: 1, relists: 1, errors: api.watch.mock.calls.length - 2 });
  });

  it('keeps its records through the brief refusals of an API server that is starting', async () => {
    const { api, watcher, held } = watchPods();
    api.list.mockResolvedValueOnce(page(['a'])).mockImplementationOnce(() => refuse(403));
    api.watch.mockImplementationOnce(() => refuse(403));
    await pass(0.5);
    expect(held()).toEqual(['a']);
    await pass(2);
    expect(watcher.coverage()).toMatchObject({ narrowed: false, polling: false, problem: null });
  });

  it('polls what it may list but not watch', async () => {
    const { api, watcher, held } = watchPods();
    api.watch.mockImplementation(() => refuse(403));
    await pass(5);
    api.list.mockResolvedValue(page(['b']));
    await pass(15);
    expect(held()).toEqual(['b']);
    expect(watcher.coverage()).toMatchObject({ polling: true, problem: null });
  });

  it('takes its records back when the right to list them is withdrawn', async () => {
    const { api, watcher, held } = watchPods({ namespaces: ['shop'] });
    api.list.mockImplementation(() => refuse(403)).mockResolvedValueOnce(page(['a']));
    api.watch.mockImplementation(() => refuse(403));
    await pass(3);
    expect(held()).toEqual([]);
    expect(watcher.coverage()).toMatchObject({ allowed: [], forbidden: ['shop'] });
  });

  it('tries many refused namespaces again a few at a time, and each in its turn', async () => {
    const { api, watcher } = watchPods({ found: Array.from({ length: 100 }, (_, n) => `team-${n}`) });
    api.list.mockImplementation(() => refuse(403));
    await pass(1);
    api.list.mockClear().mockImplementation(async ({ path }) => (path.includes('team-99') ? page([]) : refuse(403)));
    await pass(5);
    expect(api.list.mock.calls.length).toBeLessThan(25);
    await pass(300);
    expect(watcher.coverage().allowed).toEqual(['team-99']);
  });

  it('retries no more often in an outage for reading a hundred namespaces, and is soon back in all', async () => {
    const { api, watcher } = watchPods({ namespaces: Array.from({ length: 100 }, (_, n) => `team-${n}`) });
    api.watch.mockImplementation(() => refuse(503));
    await pass(10);
    api.watch.mockClear();
    await pass(60);
    expect(api.watch.mock.calls.length).toBeLessThanOrEqual(121);
    api.watch.mockImplementation(stayOpen);
    await pass(12);
    expect(watcher.coverage()).toMatchObject({ behind: false, problem: null });
  });

  it('is not called behind for a new list that is quick', async () => {
    const { api, watcher } = watchPods();
    api.watch.mockImplementation(stayOpen).mockImplementationOnce(expire);
    for (let step = 0; step < 50; step++) {
      await pass(0.1);
      expect(watcher.coverage()).toMatchObject({ behind: false, problem: null });
    }
    expect(api.list).toHaveBeenCalledTimes(2);
  });

  it('does not take the headers of a watch that then stays silent for news', async () => {
    const { api, watcher } = watchPods();
    const listedAt = Date.now();
    api.watch.mockImplementation(async ({ timeoutMs }, { onOpen }) => {
      onOpen();
      await new Promise((resolve) => setTimeout(resolve, timeoutMs));
      throw networkError({ code: 'ETIMEDOUT' }, 'test', new URL('https://api.test'));
    });
    await pass(60);
    let waited = 0;
    while (!watcher.coverage().behind && waited++ < 50) await pass(0.5);
    expect(watcher.coverage()).toMatchObject({ behind: true, currentAt: listedAt });
  });

  it.each([
    ['Timeout: Too large resource version: 9, current: 2', 2],
    ['upstream request timeout', 1],
  ])('after a 504 that says "%s", has listed %i times', async (message, lists) => {
    const { api } = watchPods();
    api.watch.mockImplementation(stayOpen).mockRejectedValueOnce(new ApiError(504, { message }, 'test'));
    await pass(5);
    expect(api.list).toHaveBeenCalledTimes(lists);
  });

  it('is behind while it lists all namespaces, once it may', async () => {
    const { api, watcher } = watchPods({ found: ['shop'] });
    api.watch.mockImplementation(({ signal }, { onOpen }) => (onOpen(), once(signal, 'abort')));
    api.list.mockImplementationOnce(() => refuse(403));
    await pass(2);
    expect(describeLag([watcher.coverage()])).toBeNull();
    api.list.mockImplementation(async ({ query }) => (query.limit === 1 ? page([]) : forever()));
    await pass(3.5);
    expect(describeLag([watcher.coverage()])).toMatch(/out of date/);
  });

  it('stops calling a kind unserved once it is served', async () => {
    const { api, watcher } = watchPods({ namespaces: ['shop'] });
    api.list.mockImplementationOnce(() => refuse(404));
    await pass(1);
    expect(watcher.coverage().notServed).toBe(true);
    await pass(5);
    expect(watcher.coverage().notServed).toBe(false);
  });
});
