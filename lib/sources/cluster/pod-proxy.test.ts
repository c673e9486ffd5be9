import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, it, onTestFinished, vi } from 'vitest';
import { ApiClient } from './api-client';
import { PodProxy } from './pod-proxy';

it("times the pod's answer, and not the reviews that come before a call as somebody else", async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  const callers = [];
  const apiServer = createServer(({ headers }, response) => {
    callers.push(headers['impersonate-user']);
    vi.advanceTimersByTime(250);
    response.end();
  });
  onTestFinished(() => void (vi.useRealTimers(), apiServer.close()));
  await once(apiServer.listen(0, '127.0.0.1'), 'listening');

  const server = new URL(`http://127.0.0.1:${apiServer.address().port}`);
  const client = new ApiClient({ context: 'test', server }, { requestOptions: async () => ({ agent: false }) }).as({
    headers: async () => (vi.advanceTimersByTime(2000), { 'Impersonate-User': 'ada' }),
  });
  const sample = await new PodProxy(client).call({
    pod: { namespace: 'shop', name: 'web' },
    endpoint: { scheme: 'HTTP', port: 80, path: '/healthz' },
    headers: [],
    deadlineSeconds: 30,
    signal: new AbortController().signal,
  });
  expect([sample, callers]).toEqual([{ result: 'answered', status: 200, seconds: 0.25 }, ['ada']]);
});
