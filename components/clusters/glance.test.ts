import { expect, it, onTestFinished, vi } from 'vitest';
import { glanceAt } from './glance';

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

  for (const name of ['hung-1', 'hung-2', 'hung-3']) void glanceAt(name, { slow: true }, leaving.signal);
  const names = Array.from({ length: 20 }, (_, index) => `well-${index}`);
  const glances = await Promise.all(names.map((name) => glanceAt(name, undefined, leaving.signal)));

  expect(glances.map(({ status }) => status.url)).toEqual(names.map((name) => `/api/status?context=${name}`));
  expect(hanging.map(({ aborted }) => aborted)).toEqual([false]);
  expect(most).toBe(3);
});
