import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, it, vi } from 'vitest';
import { onTestFinished } from '../../../../scripts/test-cleanup';
import { ApiClient } from '../client/api-client';
import { PodProxy } from './pod-proxy';
import { readProxyError } from './pod-proxy-error';
import { originalLocation } from './pod-proxy-location';

// The lab has no tunnel to its node, no gateway, and no API server on port 443.

it.each([
  ['dial tcp 10.0.0.5:8080: connect: connection refused', 'refused', true],
  ['dial tcp 10.0.0.5:8080: i/o timeout', 'unreachable', false],
  ['dial unix /run/konnectivity.socket: connect: connection refused', 'unreachable', false],
  ['reading HTTP response from CONNECT to 10.0.0.5:8080 via proxy 10.0.0.1:8131 failed: EOF', 'unreachable', false],
  [String.raw`malformed HTTP response "\x15\x03\x03\x00\x02\x02P"`, 'tls', true],
  ['malformed HTTP status code "unknown"', 'not-http', true],
])('reads the proxy error %s', (error, result, reached) => {
  expect(readProxyError(`error trying to reach service: ${error}`, 8080)).toEqual({ result, reached });
});

const PREFIX = '/api/v1/namespaces/shop/pods/http:web:8080/proxy';

it.each([
  [`/k8s/clusters/c-1${PREFIX}/a?b`, '/a?b'],
  [`http://api.test${PREFIX}/a`, 'http://10.0.0.5:8080/a'],
  [`https://api.test${PREFIX}/a`, 'https://10.0.0.5/a'],
  [`http://behind-gateway.test:6443${PREFIX}/a`, 'http://10.0.0.5:8080/a'],
  ['http://api.test:8081/a', 'http://10.0.0.5:8081/a'],
  [`https://login.test/?next=${PREFIX}/a`, `https://login.test/?next=${PREFIX}/a`],
])('restores the Location %s', (location, original) => {
  expect(originalLocation(location, 'api.test', { host: '10.0.0.5:8080', endpoint: { scheme: 'HTTP' } })).toBe(
    original,
  );
});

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
  expect([sample, callers]).toEqual([{ result: 'answered', status: 200, seconds: 0.25, reached: true }, ['ada']]);
});
