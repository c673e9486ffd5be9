import { describe, expect, it, vi } from 'vitest';
import { ProbedeckError } from '../../model/api/errors';
import { kubeletReader } from './kubelet';

const pod = (name: string, node: string | null = name) => ({
  ref: { apiVersion: 'v1', kind: 'Pod', namespace: 'shop', name, uid: `uid-${name}` },
  node,
});
const labels = (name: string) => `namespace="shop",pod="${name}",container="app"`;
const attempts = (name: string, result: string, count: number, uid = `uid-${name}`) =>
  `prober_probe_total{${labels(name)},probe_type="Liveness",pod_uid="${uid}",result="${result}"} ${count}\n`;
const duration = (part: string, value: number, le = '') =>
  `prober_probe_duration_seconds_${part}{${labels('a')},probe_type="Liveness",le="${le}"} ${value}\n`;
const cpu = (periods: number, throttled: number, id = 'first') =>
  `container_cpu_cfs_periods_total{${labels('a')},id="${id}"} ${periods} 1700000000000
   container_cpu_cfs_throttled_periods_total{${labels('a')},id="${id}"} ${throttled} 1700000000000`;
const dead = new ProbedeckError('unreachable', 'The node is gone.');

async function livenessFrom(text: string) {
  const reader = kubeletReader(async (_node, path) => (path === 'metrics/probes' ? text : Promise.reject(dead)));
  return (await reader.read([pod('a')])).get('uid-a/app')?.probes.liveness;
}

describe('kubeletReader', () => {
  const timed = attempts('a', 'successful', 100) + duration('count', 100) + duration('sum', 25);

  it('reads counters and latency though cAdvisor fails', async () => {
    const buckets = duration('bucket', 100, '10') + duration('bucket', 99, '2.5') + duration('bucket', 98, '1');
    expect(await livenessFrom(timed + buckets + attempts('a', 'failed', 4))).toEqual({
      passed: 100,
      failed: 4,
      latency: { meanSeconds: 0.25, p99Seconds: 2.5 },
    });
  });

  it.each([
    ['there are no buckets', ''],
    ['only the last bucket holds it', duration('bucket', 5, '10') + duration('bucket', 100, '+Inf')],
  ])('has no p99 when %s', async (_case, buckets) => {
    expect((await livenessFrom(timed + buckets))?.latency).toEqual({ meanSeconds: 0.25, p99Seconds: null });
  });

  it('takes nothing from an earlier pod of the same name', async () => {
    const earlier = timed.replace('uid-a', 'uid-earlier');
    expect(await livenessFrom(earlier)).toBeUndefined();
    expect(await livenessFrom(earlier + attempts('a', 'failed', 1))).toEqual({ passed: 0, failed: 1, latency: null });
  });

  it('measures throttling from the start, then between reads, and anew after a restart', async () => {
    const shares = [];
    let text = '';
    const reader = kubeletReader(async (_node, path) => (path === 'metrics/cadvisor' ? text : ''));
    for (text of [cpu(100, 10), cpu(200, 90), cpu(200, 90), cpu(300, 90), cpu(400, 100, 'second'), cpu(0, 0, 'idle')]) {
      shares.push((await reader.read([pod('a')])).get('uid-a/app')?.throttledShare);
    }
    expect(shares).toEqual([0.1, 0.8, 0.8, 0, 0.25, undefined]);
  });

  it('reads the memory use of the instance that runs', async () => {
    const use = (id: string, bytes: number) =>
      `container_memory_working_set_bytes{${labels('a')},id="${id}"} ${bytes}\n`;
    const bytesIn = async (text: string) =>
      (await kubeletReader(async (_node, path) => (path === 'metrics/cadvisor' ? text : '')).read([pod('a')])).get(
        'uid-a/app',
      )?.memoryBytes;
    expect(await bytesIn(use('ended', 0) + use('running', 5e7))).toBe(5e7);
    expect(await bytesIn(use('ended', 0))).toBeUndefined();
  });

  it('keeps the other nodes when one is dead, and rejects when all are', async () => {
    const reader = kubeletReader(async (node) => (node === 'a' ? Promise.reject(dead) : attempts(node, 'failed', 1)));
    expect([...(await reader.read([pod('a'), pod('b')])).keys()]).toEqual(['uid-b/app']);
    await expect(reader.read([pod('a')])).rejects.toBe(dead);
    expect(await reader.read([pod('unscheduled', null)])).toEqual(new Map());
  });

  it('asks each of the first 20 nodes once, four at a time', async () => {
    let [open, mostOpen] = [0, 0];
    const readNodePath = vi.fn(async (_node: string, path: string) => {
      mostOpen = Math.max(mostOpen, ++open);
      await new Promise(setImmediate);
      open--;
      return `# ${path}`;
    });
    await kubeletReader(readNodePath).read(Array.from({ length: 60 }, (_, n) => pod(`p${n}`, `node-${n % 30}`)));
    const asked = readNodePath.mock.calls.filter(([, path]) => path === 'metrics/probes').map(([node]) => node);
    expect(asked).toEqual(Array.from({ length: 20 }, (_, n) => `node-${n}`));
    expect(mostOpen).toBe(4);
  });
});
