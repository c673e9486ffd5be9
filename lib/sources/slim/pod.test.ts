import { describe, expect, it } from 'vitest';
import { container, pod } from '@/fixtures/manifests';
import { slimPod } from './pod';

const AT = '2026-03-14T10:00:00Z';
const initContainers = [{ name: 'migrate' }, { name: 'proxy', restartPolicy: 'Always' }];
const slim = (options) => slimPod(pod('web-1', options));
const statusOf = (status) => slim({ status: { containerStatuses: [{ name: 'app', ...status }] } }).statuses[0];

describe('slimPod', () => {
  it('keeps sidecars and TCP ports, and no other init container or port', () => {
    const ports = [
      { containerPort: 80, name: 'http' },
      { containerPort: 53, protocol: 'UDP' },
    ];
    expect(slim({ containers: [container({ ports })], spec: { initContainers } }).spec.containers).toMatchObject([
      { name: 'app', role: 'app', ports: [{ name: 'http', port: 80 }] },
      { name: 'proxy', role: 'sidecar' },
    ]);
  });

  it('reads a container in back-off, and takes a start at the epoch for none', () => {
    const terminated = { exitCode: 128, reason: 'StartError', startedAt: '1970-01-01T00:00:00Z', finishedAt: AT };
    const state = { waiting: { reason: 'CrashLoopBackOff' } };
    expect(statusOf({ restartCount: 4, state, lastState: { terminated } })).toMatchObject({
      state: 'waiting',
      waitingReason: 'CrashLoopBackOff',
      started: false,
      restarts: 4,
      termination: { exitCode: 128, reason: 'StartError', startedAt: null, finishedAt: Date.parse(AT) },
    });
  });

  it('prefers the present termination to the one before', () => {
    expect(
      statusOf({ state: { terminated: { exitCode: 137 } }, lastState: { terminated: { exitCode: 1 } } }),
    ).toMatchObject({
      state: 'terminated',
      termination: { exitCode: 137 },
    });
  });

  it('keeps the values that events and logs could give away, and no other env', () => {
    const values = { DB_PASSWORD: 'by-name', LOGIN: 'by-expansion', LOG_LEVEL: 'debug' };
    const env = Object.entries(values).map(([name, value]) => ({ name, value }));
    const livenessProbe = { exec: { command: ['check', '$(LOGIN)', '--token=in-probe'] } };
    const record = slim({ containers: [container({ env, livenessProbe })] });
    expect(record.secrets).toEqual(['by-name', 'by-expansion', 'in-probe']);
    expect(JSON.stringify(record)).not.toContain('debug');
  });
});
