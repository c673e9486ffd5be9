import { beforeEach, describe, expect, it, vi } from 'vitest';
import { latencyServer } from '@/fixtures/latency';
import { HTTP_PROBE } from '@/fixtures/manifests';
import { probeMetrics, times, type ProbeRun } from '@/fixtures/probe-metrics';
import { crashing, DAY, NOW, type Scene } from '@/fixtures/scenes';
import { ProbedeckError } from '../../model/api/errors';
import { kubeletReader } from '../../sources/metrics/kubelet';

const HEALTHY: Scene = { pods: [{}] };

let runs: ProbeRun[];
const readNodePath = vi.fn<(node: string) => Promise<string>>(async () => runs.flatMap(probeMetrics).join('\n'));
const kubelet = kubeletReader(readNodePath);

function count(passed: number, failed = 0, more: Partial<ProbeRun> = {}) {
  runs = [{ pod: 'web-0', passes: times(passed, 0.904), failed, ...more }];
}

beforeEach(() => {
  readNodePath.mockReset();
  count(100);
});

describe('latency from the kubelets', () => {
  it("begins with the pod's life, and goes on with what was added", async () => {
    const server = latencyServer(kubelet, [HEALTHY]);
    const listener = vi.fn();
    server.latency.onUpdate(listener);
    await server.readAt(0);
    count(101, 2);
    await server.readAt(10);
    await server.readAt(20);
    const metrics = { probe: 'liveness', origin: 'metrics' };
    expect(server.spans()).toEqual([
      { ...metrics, from: NOW - DAY * 1000, to: NOW, responses: [{ seconds: 0.904, count: 100 }], failed: 0 },
      { ...metrics, from: NOW, to: NOW + 10_000, responses: [{ seconds: 0.904, count: 1 }], failed: 2 },
    ]);
    expect(listener.mock.calls).toEqual(Array(2).fill([server.rowOf().container.id]));
  });

  it('counts nothing twice with two servers, even where their requests cross', async () => {
    const first = latencyServer(kubelet, [HEALTHY]);
    const second = latencyServer(kubelet, [HEALTHY], first.database);
    for (const [server, at, passed] of [
      [first, 0, 100],
      [second, 1, 100],
      [first, 10, 105],
      [second, 11, 104],
      [second, 21, 110],
    ]) {
      count(passed);
      await server.readAt(at);
    }
    expect([first.totals().passed, second.totals().passed]).toEqual([110, 110]);
  });

  it('leaves the pods that it does not watch to a server that does', async () => {
    const first = latencyServer(kubelet, [HEALTHY]);
    await first.readAt(0);
    count(105);
    await latencyServer(kubelet, [{ name: 'other', pods: [{}] }], first.database).readAt(10);
    await first.readAt(20);
    expect(first.totals().passed).toBe(105);
  });

  it('goes on after the kubelet restarts', async () => {
    const server = latencyServer(kubelet, [HEALTHY]);
    await server.readAt(0);
    count(7);
    await server.readAt(70);
    expect(server.totals().passed).toBe(107);
  });

  it('takes nothing from an earlier pod of the same name', async () => {
    const server = latencyServer(kubelet, [HEALTHY]);
    count(100, 0, { uid: 'earlier' });
    await server.readAt(0);
    expect(server.spans()).toEqual([]);
  });

  it.each([
    ['image', { image: 'web:2.0.0' }, 0],
    ['handler', { livenessProbe: { httpGet: { path: '/live', port: 8080 } } }, 0],
    ['timing', { livenessProbe: { ...HTTP_PROBE, timeoutSeconds: 5 } }, 110],
  ])('after a change of %s to %j, has %i responses of the old pod', async (_case, app, passed) => {
    const server = latencyServer(kubelet, [HEALTHY]);
    await server.readAt(0);
    server.show({ app, previous: { image: 'web:1.0.0', livenessProbe: HTTP_PROBE }, pods: [{ old: true }] });
    count(110);
    await server.readAt(10);
    expect(server.totals().passed).toBe(passed);
  });

  it('leaves out a time of other trouble, also once it is over', async () => {
    const server = latencyServer(kubelet, [HEALTHY]);
    await server.readAt(0);
    server.show({ pods: [crashing()] });
    count(150, 9);
    await server.readAt(10);
    server.show(HEALTHY);
    count(151, 9);
    await server.readAt(20);
    expect(server.totals()).toEqual({ passed: 101, failed: 0 });
  });

  it.each([
    ['Readiness', { created: 600, readyChanged: 540 }, 7, 0],
    ['Readiness', { created: 600, readyChanged: 540 }, 20, 11],
    ['Readiness', { created: 20, ready: false }, 2, 0],
    ['Liveness', { created: 600, readyChanged: 540 }, 5, 3],
    ['Startup', { created: 600, readyChanged: 540 }, 20, 0],
  ])('leaves out the failures of a start: %s %j, of %i, keeps %i', async (probe, pod, failed, kept) => {
    const server = latencyServer(kubelet, [
      { app: { readinessProbe: HTTP_PROBE, startupProbe: HTTP_PROBE }, pods: [pod] },
    ]);
    count(1, failed, { probe });
    await server.readAt(0);
    expect(server.totals()).toEqual({ passed: 1, failed: kept });
  });

  it('forgets what is older than the history', async () => {
    const server = latencyServer(kubelet, [HEALTHY]);
    await server.readAt(0);
    runs = [];
    await server.readAt(15 * DAY);
    expect(server.spans()).toEqual([]);
    server.latency.prune();
    expect(server.database.all('SELECT 1 FROM latency')).toEqual([]);
  });

  it('reads ten nodes in a round, each in turn, and all of them for a command', async () => {
    const server = latencyServer(kubelet, [{ pods: Array.from({ length: 30 }, (_, n) => ({ node: `node-${n}` })) }]);
    for (const at of [0, 10, 20]) await server.readAt(at);
    expect(new Set(readNodePath.mock.calls.map(([node]) => node)).size).toBe(30);
    expect(readNodePath).toHaveBeenCalledTimes(30);
    await server.readAt(30, 'all');
    expect(readNodePath).toHaveBeenCalledTimes(60);
  });

  it('has a problem only while no node can be read', async () => {
    const server = latencyServer(kubelet, [{ pods: [{}, { node: 'node-b' }] }]);
    const refusal = new ProbedeckError('forbidden', 'It may not get nodes/proxy.');
    readNodePath.mockRejectedValueOnce(refusal).mockRejectedValueOnce(refusal).mockRejectedValueOnce(refusal);
    await server.readAt(0);
    expect(server.collector.problem).toBe(refusal.message);
    await server.readAt(10);
    expect(server.collector.problem).toBeNull();
  });
});
