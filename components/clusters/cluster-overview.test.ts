import { expect, it, vi } from 'vitest';
import { onTestFinished } from '../../scripts/test-cleanup';
import { fetchOverview } from './cluster-overview';

it('keeps to three requests at a time, and holds up no cluster for those that hang', async () => {
  let [open, most] = [0, 0];
  const hanging = [];
  vi.stubGlobal('fetch', async (url, { signal }) => {
    signal.throwIfAborted();
    most = Math.max(most, ++open);
    try {
      if (!url.includes('context=hung')) return await Promise.resolve(Response.json({ url }));
      hanging.push(signal);
      return await new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
    } finally {
      open--;
    }
  });
  const leaving = new AbortController();
  onTestFinished(() => {
    leaving.abort();
    vi.unstubAllGlobals();
  });

  for (const name of ['hung-1', 'hung-2', 'hung-3']) void fetchOverview(name, { slow: true }, leaving.signal);
  const names = Array.from({ length: 20 }, (_, index) => `well-${index}`);
  const overviews = await Promise.all(names.map((name) => fetchOverview(name, undefined, leaving.signal)));

  expect(overviews.map(({ status }) => status.url)).toEqual(names.map((name) => `/api/status?context=${name}`));
  expect(hanging.map(({ aborted }) => aborted)).toEqual([false]);
  expect(most).toBe(3);
});
