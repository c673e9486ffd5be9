import { describe, expect, it } from 'vitest';
import { HTTP_PROBE } from '@/fixtures/manifests';
import { describeHandler, describeProbe } from './describe-probe';

describe('describeHandler', () => {
  it.each([
    [HTTP_PROBE, 'GET /healthz on port 8080'],
    [{ httpGet: { port: 'web', path: 'live', scheme: 'HTTPS', host: 'db' } }, 'HTTPS GET /live on host db, port web'],
    [{ httpGet: {} }, 'GET / on port ?'],
    [{ tcpSocket: { port: 5432 } }, 'TCP on port 5432'],
    [{ grpc: { port: 9000, service: 'cart' } }, 'gRPC service cart on port 9000'],
    [{ exec: { command: ['sh', '-c', 'test -f ok'] } }, "exec sh -c 'test -f ok'"],
    [{ httpGet: { port: 80, protocol: 'HTTP2' } }, 'GET / on port 80 over HTTP/2'],
    [{ grpc: { port: 9000, mode: 'TLS' } }, 'gRPC on port 9000 over TLS'],
    [{}, 'no handler'],
  ])('puts %j as %s', (probe, text) => {
    expect(describeHandler(probe)).toBe(text);
  });
});

describe('describeProbe', () => {
  it('uses the defaults for what is absent or 0', () => {
    expect(describeProbe('liveness', { ...HTTP_PROBE, periodSeconds: 0 }, true)).toEqual([
      'A hung container is restarted after 21 to 31 s.',
      'The probe runs every 10 s, times out after 1 s, and acts on 3 failures in a row.',
    ]);
  });

  it.each([
    ['liveness', { initialDelaySeconds: 5 }, 'With no startup probe, the app may have only 25 s to start.'],
    ['liveness', { failureThreshold: 1 }, 'With no startup probe, the app may be restarted as soon as it starts.'],
    ['liveness', { failureThreshold: 1 }, 'acts on the first failure.'],
    ['startup', { failureThreshold: 30 }, 'The app has at least 4 min 50 s to start'],
    ['startup', { initialDelaySeconds: 5 }, 'A container that hangs during startup is restarted after 26 to 36 s.'],
    ['readiness', { successThreshold: 2 }, 'Traffic returns 10 to 20 s after the container recovers.'],
  ])('says what follows from a %s probe with %j', (type, fields, sentence) => {
    expect(describeProbe(type, { ...HTTP_PROBE, ...fields }, false).join(' ')).toContain(sentence);
  });

  it('predicts nothing from an expression', () => {
    expect(describeProbe('liveness', { ...HTTP_PROBE, periodSeconds: '${PERIOD}' }, false)).toEqual([
      expect.stringContaining('timing is unknown'),
    ]);
  });

  it('says what the lack of a probe means', () => {
    expect(describeProbe('liveness', null, false)).toEqual([expect.stringContaining('not restarted if it hangs')]);
  });
});

it('gives a named port its number, where the container declares it', () => {
  const ports = [{ name: 'http', port: 8080 }];
  expect(describeHandler({ httpGet: { port: 'http', path: '/up' } }, ports)).toBe('GET /up on port http (8080)');
  expect(describeHandler({ tcpSocket: { port: 'admin' } }, ports)).toBe('TCP on port admin');
});
