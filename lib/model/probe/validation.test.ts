import { describe, expect, it } from 'vitest';
import { HTTP_PROBE } from '@/fixtures/manifests';
import { validateProbe } from './validation';

describe('validateProbe', () => {
  it.each([
    ['liveness', { ...HTTP_PROBE, timeoutSeconds: 0, successThreshold: 0, terminationGracePeriodSeconds: 1 }],
    ['readiness', { tcpSocket: { port: 'http-2' }, successThreshold: 3 }],
    ['startup', { grpc: { port: 65535 }, failureThreshold: 2 ** 31 - 1 }],
    ['liveness', { httpGet: { port: 80, protocol: 'HTTP2' } }],
    ['liveness', { grpc: { port: 80, mode: 'TLS' } }],
    ['liveness', { exec: { command: ['true'] }, future: 'kept' }],
  ])('accepts a %s probe of %j', (type, probe) => {
    expect(validateProbe(type, probe)).toEqual([]);
  });

  it.each([
    [{}, '', 'must specify a handler'],
    [{ ...HTTP_PROBE, grpc: { port: 1 } }, '', '(httpGet, grpc)'],
    [{ httpGet: {} }, 'httpGet.port', 'is required'],
    [{ httpGet: { port: 80, scheme: 'https' } }, 'httpGet.scheme', 'HTTP or HTTPS'],
    [{ httpGet: { port: 80, httpHeaders: [{ name: 'X_A', value: '' }] } }, 'httpGet.httpHeaders[0].name', 'header'],
    [{ httpGet: { port: 80, protocol: 'h2c' } }, 'httpGet.protocol', 'HTTP1 or HTTP2'],
    [{ httpGet: { port: 80, protocol: 'HTTP2', scheme: 'HTTPS' } }, 'httpGet.scheme', 'when protocol is HTTP2'],
    [{ httpGet: { port: 80, protocol: 'HTTP2', host: 'db' } }, 'httpGet.host', 'when protocol is HTTP2'],
    [{ grpc: { port: 80, mode: 'tls' } }, 'grpc.mode', 'Plaintext or TLS'],
    [{ tcpSocket: { port: 0 } }, 'tcpSocket.port', 'between 1 and 65535'],
    [{ tcpSocket: { port: 65536 } }, 'tcpSocket.port', 'between 1 and 65535'],
    [{ tcpSocket: { port: '8080' } }, 'tcpSocket.port', 'at least one letter'],
    [{ tcpSocket: { port: 'Http' } }, 'tcpSocket.port', 'only alpha-numeric'],
    [{ tcpSocket: { port: 'a--b' } }, 'tcpSocket.port', 'consecutive hyphens'],
    [{ tcpSocket: { port: 'a-' } }, 'tcpSocket.port', 'begin or end'],
    [{ tcpSocket: { port: 'a'.repeat(16) } }, 'tcpSocket.port', '15 characters'],
    [{ grpc: { port: 'grpc' } }, 'grpc.port', 'cannot use a port name'],
    [{ exec: { command: [] } }, 'exec.command', 'is required'],
  ])('refuses the handler of %j', (probe, field, words) => {
    expect(validateProbe('liveness', probe)).toEqual([{ field, message: expect.stringContaining(words) }]);
  });

  it.each([
    ['liveness', 'timeoutSeconds', 1.5, 'must be a whole number'],
    ['liveness', 'timeoutSeconds', '3', 'must be a whole number'],
    ['liveness', 'periodSeconds', -1, 'must be greater than or equal to 0'],
    ['liveness', 'failureThreshold', 2 ** 31, 'must be at most 2147483647'],
    ['liveness', 'successThreshold', 2, 'must be 1'],
    ['startup', 'successThreshold', 2, 'must be 1'],
    ['liveness', 'terminationGracePeriodSeconds', 0, 'must be greater than 0'],
    ['readiness', 'terminationGracePeriodSeconds', 5, 'must not be set for readinessProbes'],
  ])('refuses a %s probe whose %s is %j', (type, field, value, message) => {
    expect(validateProbe(type, { ...HTTP_PROBE, [field]: value })).toEqual([{ field, message }]);
  });

  it('does not stop at the first problem', () => {
    const problems = validateProbe('liveness', { httpGet: {}, periodSeconds: -1 });
    expect(problems.map(({ field }) => field)).toEqual(['httpGet.port', 'periodSeconds']);
  });
});
