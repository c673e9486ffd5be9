import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { readSignal } from './failure';

const GET = 'Get "http://192.0.2.1:8080/healthz":';
const EXEC = 'OCI runtime exec failed: exec failed: unable to start container process: exec: "check":';
const failed = (output) => readSignal('Unhealthy', `Liveness probe failed: ${output}`);

describe('readSignal', () => {
  it.each([
    ['timeout', `${GET} context deadline exceeded (Client.Timeout exceeded while awaiting headers)`],
    ['timeout', `${GET} net/http: TLS handshake timeout`],
    ['timeout', 'command timed out: "sh -c check" timed out after 1s'],
    ['timeout', 'timeout: health rpc did not complete within 1s'],
    ['refused', `${GET} dial tcp 192.0.2.1:8080: connect: connection refused`],
    [
      'refused',
      'dial tcp 192.0.2.1:80: connectex: No connection could be made because the target machine actively refused it.',
    ],
    ['reset', `${GET} EOF`],
    ['reset', `${GET} read tcp 192.0.2.2:4000->192.0.2.1:8080: read: connection reset by peer`],
    ['reset', 'Get "http://192.0.2.1/Client.Timeout": EOF'],
    ['unreachable', 'dial tcp 192.0.2.1:8080: connect: no route to host'],
    ['http-status', 'HTTP probe failed with statuscode: 503'],
    ['tls', `${GET} http: server gave HTTP response to HTTPS client`],
    ['tls', String.raw`${GET} net/http: HTTP/1.x transport connection broken: malformed HTTP response "\x15\x03\x01"`],
    ['exec-missing', `${EXEC} executable file not found in $PATH: unknown`],
    ['exec-missing', `${EXEC} permission denied: unknown`],
    ['exec-failed', 'curl: (7) Failed to connect to db port 80: connection refused'],
    ['exec-failed', ''],
    ['grpc-status', 'service unhealthy (responded with "NOT_SERVING")'],
    ['grpc-status', 'error: health rpc probe failed: rpc error: code = NotFound desc = unknown service'],
    ['grpc-unimplemented', 'error: this server does not implement the grpc health protocol (grpc.health.v1.Health)'],
    ['runtime-error', 'rpc error: code = Unknown desc = container is not running'],
    ['redirect', `${GET} stopped after 10 redirects`],
    ['other', `${GET} unsupported transfer encoding`],
  ])('finds %s in %j', (kind, output) => {
    expect(failed(output)).toMatchObject({ type: 'failure', probe: 'liveness', result: 'failed', kind });
  });

  it('tells a connection never made from one left unanswered', () => {
    expect(failed(`${GET} dial tcp 192.0.2.1:8080: i/o timeout`)).toMatchObject({ whileConnecting: true });
    expect(failed(`${GET} context deadline exceeded`)).not.toHaveProperty('whileConnecting');
  });

  it.each([
    [
      'Startup probe errored: rpc error: code = DeadlineExceeded',
      { probe: 'startup', kind: 'timeout', result: 'errored' },
    ],
    ['Liveness probe errored and resulted in unknown state: no port', { kind: 'other', result: 'errored' }],
    [
      'Readiness probe warning: Probe terminated redirects',
      { probe: 'readiness', kind: 'redirect', result: 'warning' },
    ],
    ['(combined from similar events): Liveness probe failed: HTTP probe failed with statuscode: 429', { status: 429 }],
  ])('reads %j', (message, signal) => {
    expect(readSignal('Unhealthy', message)).toMatchObject(signal);
  });

  it.each([
    ['Killing', 'Container app failed startup probe, will be restarted', { type: 'kill', probe: 'startup' }],
    ['Killing', 'Stopping container app', null],
    ['Started', 'Started container app', { type: 'start' }],
    ['BackOff', 'Back-off restarting failed container app', null],
  ])('reads %s: %s', (reason, message, signal) => {
    expect(readSignal(reason, message)).toEqual(signal);
  });

  it('classifies at least 95% of the collected messages as they are model-labelled', ({ skip }) => {
    const file = new URL('../../../../shared/data/messages.json', import.meta.url);
    if (!existsSync(file)) {
      const note = 'Skipped: ../shared/data/messages.json is not beside this repository.';
      console.warn(note);
      skip(note);
    }
    const samples = JSON.parse(readFileSync(file, 'utf8'));
    const missed = samples.filter(({ reason, message, probe, failure, status }) => {
      const signal = readSignal(reason, message);
      // The labels call a kill "killing", and an event that is about no probe "other".
      const kind = signal?.type === 'kill' ? 'killing' : (signal?.kind ?? 'other');
      return kind !== failure || (signal?.probe ?? null) !== probe || signal?.status !== status;
    });
    expect(1 - missed.length / samples.length, JSON.stringify(missed, null, 1)).toBeGreaterThanOrEqual(0.95);
  });
});
