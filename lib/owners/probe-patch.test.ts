import { describe, expect, it } from 'vitest';
import { container, HTTP_PROBE, workload } from '@/fixtures/manifests';
import { guardedPatch, readablePatch } from './probe-patch';
import { adapterFor } from './registry';

const APP = { name: 'app', role: 'app' };
const slower = { ...HTTP_PROBE, timeoutSeconds: 3 };
const patchOf = (manifest, name, probes) => guardedPatch(adapterFor(manifest), manifest, name, probes);

describe('guardedPatch', () => {
  it('tests the object, the container and each probe before it writes, and touches nothing else', () => {
    const containers = [container({ name: 'proxy' }), container({ readinessProbe: slower })];
    const base = '/spec/template/spec/containers/1';
    expect(patchOf(workload('Deployment', 'web', { containers }), APP, { startup: slower, liveness: null })).toEqual([
      { op: 'test', path: '/metadata/uid', value: 'uid-web' },
      { op: 'test', path: `${base}/name`, value: 'app' },
      { op: 'test', path: `${base}/startupProbe`, value: null },
      { op: 'add', path: `${base}/startupProbe`, value: slower },
      { op: 'test', path: `${base}/livenessProbe`, value: HTTP_PROBE },
      { op: 'remove', path: `${base}/livenessProbe` },
    ]);
  });

  it('finds a sidecar among all the init containers', () => {
    const initContainers = [{ name: 'migrate' }, container({ name: 'proxy', restartPolicy: 'Always' })];
    const manifest = workload('DaemonSet', 'web', {
      spec: { template: { spec: { containers: [container()], initContainers } } },
    });
    expect(patchOf(manifest, { name: 'proxy', role: 'sidecar' }, { liveness: slower }).at(-1).path).toBe(
      '/spec/template/spec/initContainers/1/livenessProbe',
    );
  });

  it("reaches into a CronJob's job template", () => {
    expect(patchOf(workload('CronJob', 'report'), APP, { liveness: slower }).at(-1).path).toBe(
      '/spec/jobTemplate/spec/template/spec/containers/0/livenessProbe',
    );
  });
});

describe('readablePatch', () => {
  it('holds only what changes, and clears a replaced handler', () => {
    const after = { liveness: { tcpSocket: { port: 80 }, timeoutSeconds: 3 } };
    const containers = [{ name: 'app', livenessProbe: { httpGet: null, tcpSocket: { port: 80 } } }];
    expect(readablePatch(adapterFor(workload('Deployment', 'web')), APP, { liveness: slower }, after)).toEqual({
      spec: { template: { spec: { containers } } },
    });
  });
});
