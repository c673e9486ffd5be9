import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { replicaKey } from '../../lib/model/kubernetes/metrics';
import { kubeletReader } from '../../lib/sources/metrics/kubelet';
import type { MeasuredPod, MetricsReader } from '../../lib/sources/metrics/metrics-reader';
import { prometheusReader } from '../../lib/sources/metrics/prometheus';
import { slimPod } from '../../lib/sources/slim/pod';
import { app, apply, HTTP_PROBE, read, workload } from '../support/manifests';
import { deadUrl, hasPrometheus, startPrometheus, startThrottlingExporter, type Server } from '../support/prometheus';
import { lab } from './shared-lab';

const NAMESPACE = 'metrics';
const THROTTLED_SHARE = 0.6;

const kubelet = kubeletReader((node, path) => lab.kubectl(['get', '--raw', `/api/v1/nodes/${node}/proxy/${path}`]));
let passes: MeasuredPod;
let timesOut: MeasuredPod;

function deployment(name: string, delayMs: number, probe: object) {
  const livenessProbe = { ...HTTP_PROBE, periodSeconds: 1, initialDelaySeconds: 3, ...probe };
  return workload('Deployment', name, { containers: [app({ env: { DELAY_MS: String(delayMs) }, livenessProbe })] });
}

function podOf(name: string) {
  const scheduled = ['pods', '-l', `app=${name}`, '--field-selector=spec.nodeName=lab-node'];
  const first = async () => (await read(lab, NAMESPACE, ...scheduled)).items[0];
  return vi.waitUntil(first, { timeout: 60_000, interval: 200 }).then(slimPod);
}

async function metricsOf(reader: MetricsReader, pod: MeasuredPod) {
  return (await reader.read([passes, timesOut])).get(replicaKey(pod.ref.uid, 'app'));
}

async function livenessOf(reader: MetricsReader, pod: MeasuredPod) {
  return (await metricsOf(reader, pod))?.probes.liveness;
}

async function expectBothPodsCounted(reader: MetricsReader) {
  await expect.poll(async () => (await livenessOf(reader, passes))?.passed).toBeGreaterThanOrEqual(3);
  const { latency } = (await livenessOf(reader, passes))!;
  expect(latency?.meanSeconds).toBeGreaterThanOrEqual(0.3);
  expect(latency?.meanSeconds).toBeLessThan(3);
  expect(latency?.p99Seconds).toBeGreaterThanOrEqual(latency!.meanSeconds);

  await expect.poll(async () => (await livenessOf(reader, timesOut))?.failed).toBeGreaterThanOrEqual(3);
  expect(await livenessOf(reader, timesOut)).toMatchObject({ passed: 0, latency: null });

  expect([...(await reader.read([passes])).keys()]).toEqual([replicaKey(passes.ref.uid, 'app')]);
  expect(await reader.read([{ ...passes, ref: { ...passes.ref, uid: 'a-successor' } }])).toEqual(new Map());
}

beforeAll(async () => {
  await apply(lab, NAMESPACE, [
    deployment('passes', 300, { failureThreshold: 30 }),
    deployment('times-out', 2000, { timeoutSeconds: 1 }),
  ]);
  [passes, timesOut] = await Promise.all([podOf('passes'), podOf('times-out')]);
});

afterAll(() => lab.kubectl(['delete', 'namespace', NAMESPACE, '--wait=false']));

describe('the kubelet', () => {
  it('counts the attempts of the given pods, and times those that pass', () => expectBothPodsCounted(kubelet));

  it('leaves throttling unknown where there is no such series', async () => {
    await expect.poll(() => metricsOf(kubelet, timesOut)).toMatchObject({ throttledShare: null });
  });

  it('fails only when no node answers', async () => {
    const stranded = { ref: { ...timesOut.ref, name: 'stranded', uid: 'stranded' }, node: 'no-such-node' };
    await expect.poll(async () => (await kubelet.read([stranded, passes])).size).toBe(1);
    await expect(kubelet.read([stranded])).rejects.toThrow('not found');
  });
});

describe.runIf(hasPrometheus())('Prometheus', () => {
  const TARGET_LABELS: Record<string, Record<string, string>[]> = {
    'scraping twice': [{}, {}],
    'renaming the namespace label': [{ namespace: 'kube-system' }],
    'renaming all three labels': [{ namespace: 'monitoring', pod: 'agent-0', container: 'agent' }],
  };
  const servers = new Map<string, Server>();
  const urlOf = (name = 'scraping twice') => servers.get(name)!.url;

  beforeAll(async () => {
    const throttled = { namespace: NAMESPACE, pod: timesOut.ref.name, container: 'app' };
    const exporter = await startThrottlingExporter(throttled, THROTTLED_SHARE);
    servers.set('exporter', exporter);
    for (const [name, labels] of Object.entries(TARGET_LABELS)) {
      servers.set(name, await startPrometheus(lab, exporter, labels));
    }
  });

  afterAll(() => Promise.all([...servers.values()].map((server) => server.stop())));

  it.each(Object.keys(TARGET_LABELS))('gives counters, latency, throttling and memory use when %s', async (name) => {
    const reader = prometheusReader(urlOf(name));
    await expectBothPodsCounted(reader);
    await expect.poll(async () => (await metricsOf(reader, timesOut))?.throttledShare).toBeCloseTo(THROTTLED_SHARE);
    expect((await metricsOf(reader, timesOut))?.memoryBytes).toBe(5e7);
    expect(await metricsOf(reader, passes)).toMatchObject({ throttledShare: null, memoryBytes: null });
  });

  it('counts no more than the kubelet does, though it scrapes twice', async () => {
    const reader = prometheusReader(urlOf());
    await expect.poll(async () => (await livenessOf(reader, passes))?.passed).toBeGreaterThanOrEqual(6);
    const scraped = await livenessOf(reader, passes);
    expect(scraped!.passed).toBeLessThanOrEqual((await livenessOf(kubelet, passes))!.passed);
  });

  it('takes names as text, and 200 of them at once', async () => {
    const reader = prometheusReader(urlOf());
    const named = (name: string) => ({ ...passes, ref: { ...passes.ref, name } });
    const others = ['.*', 'x|passes.+', '"} or {a="', '\\', '(\n', ...Array(195).keys()].map((name) =>
      named(`${name}`),
    );
    await expect.poll(async () => (await reader.read([...others, passes])).size).toBe(1);
    expect(await reader.read(others)).toEqual(new Map());
  });

  it('tells an address that is dead from one that is not Prometheus', async () => {
    await expect(prometheusReader(await deadUrl()).read([passes])).rejects.toMatchObject({
      code: 'unreachable',
      message: expect.stringContaining('the connection is refused'),
    });
    for (const url of [urlOf('exporter'), `${urlOf()}/wrong-prefix`]) {
      await expect(prometheusReader(url).read([passes])).rejects.toMatchObject({
        code: 'bad-source',
        message: expect.stringContaining('did not return a Prometheus response'),
      });
    }
  });
});
