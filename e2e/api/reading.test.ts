import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { untilServed } from '../support/custom-resources';
import { app, HTTP_PROBE, workload } from '../support/manifests';
import {
  cronJob,
  idle,
  job,
  probed,
  RAISE_TIMEOUT,
  refusal,
  useNamespace,
  useProbedeck,
  WITH_SIDECAR,
} from './fixtures';
import { lab } from './shared-lab';

const POD_SPEC = { terminationGracePeriodSeconds: 1, containers: [app({ livenessProbe: HTTP_PROBE })] };
const FAILING_PROBE = { ...HTTP_PROBE, periodSeconds: 1, httpGet: { path: '/missing', port: 'http' } };
const STATIC_POD_FILE = join(lab.dir, 'static-pods', 'static.json');
const HANDLERS = {
  http: { httpGet: { path: '/up', port: 8443, scheme: 'HTTPS', httpHeaders: [{ name: 'Host', value: 'shop.test' }] } },
  tcp: { tcpSocket: { port: 'http' } },
  exec: { exec: { command: ['test', '-e', '/tmp/up'] } },
  grpc: { grpc: { port: 9000, service: 'shop.Cart' } },
};
const DATABASES = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'databases.example.com' },
  spec: {
    group: 'example.com',
    scope: 'Namespaced',
    names: { kind: 'Database', plural: 'databases' },
    versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }],
  },
};

const namespace = useNamespace('reading', [
  DATABASES,
  probed('Deployment', 'web', { podSpec: WITH_SIDECAR }),
  probed('DaemonSet', 'agent'),
  probed('ReplicaSet', 'copies'),
  workload('StatefulSet', 'store', {
    containers: [app({ readinessProbe: FAILING_PROBE }), app({ name: 'bystander', env: { PORT: '9090' } })],
    spec: { updateStrategy: { type: 'OnDelete' } },
  }),
  workload('Deployment', 'crasher', { containers: [app({ env: { CRASH_AFTER_MS: '100' } })] }),
  job('once'),
  cronJob('nightly'),
  { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'bare' }, spec: POD_SPEC },
  idle('handlers', {
    containers: Object.entries(HANDLERS).map(([name, startupProbe]) => app({ name, startupProbe, ports: [] })),
  }),
]);
const probedeck = useProbedeck();

const detailOf = async ({ id }) => (await probedeck.api(`containers/${id}`)).body;

beforeAll(async () => {
  const metadata = { name: 'static', namespace: namespace.name };
  writeFileSync(STATIC_POD_FILE, JSON.stringify({ apiVersion: 'v1', kind: 'Pod', metadata, spec: POD_SPEC }));

  const database = { apiVersion: 'example.com/v1', kind: 'Database' };
  await untilServed(lab, [database]);
  await namespace.apply({ ...database, metadata: { name: 'orders' } });
  const { uid } = (await namespace.read('database/orders')).metadata;
  const ownerReferences = [{ ...database, name: 'orders', uid, controller: true }];
  await namespace.apply(probed('StatefulSet', 'operated', { metadata: { ownerReferences }, spec: { replicas: 0 } }));
});
afterAll(() => rmSync(STATIC_POD_FILE));

describe('workloads', () => {
  it.each([
    ['Deployment', 'web', 1],
    ['DaemonSet', 'agent', 1],
    ['ReplicaSet', 'copies', 1],
    ['Pod', 'bare', 1],
    ['Pod', 'static-lab-node', 1],
    ['StatefulSet', 'operated', 0],
    ['Job', 'once', 0],
    ['CronJob', 'nightly', 0],
  ])('lists %s %s with its probe and %i ready pods', async (kind, name, count) => {
    const container = await probedeck.container(namespace.name, name, { until: ({ pods }) => pods.ready === count });
    expect(container).toMatchObject({
      workload: { kind, name },
      probes: { liveness: HTTP_PROBE, readiness: null, startup: null },
      pods: { total: count, outdated: 0 },
      restarts: 0,
    });
  });

  it("lists a native sidecar, but no plain init container and no Deployment's ReplicaSet", async () => {
    await probedeck.container(namespace.name, 'web', { name: 'proxy', until: ({ pods }) => pods.ready === 1 });
    const { body } = await probedeck.api(`containers?namespace=${namespace.name}&q=web`);
    expect(body.containers).toMatchObject([
      { name: 'app', role: 'app' },
      { name: 'proxy', role: 'sidecar', probes: { liveness: HTTP_PROBE } },
    ]);
  });

  it.each(Object.entries(HANDLERS))('serves the %s handler as the cluster has it', async (name, handler) => {
    const { probes } = await probedeck.container(namespace.name, 'handlers', { name });
    const defaults = { timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3 };
    expect(probes.startup).toEqual({ ...handler, ...defaults });
  });

  it('follows the owners up to a custom resource', async () => {
    const { owners } = await detailOf(await probedeck.container(namespace.name, 'operated'));
    expect(owners).toMatchObject([{ kind: 'StatefulSet' }, { kind: 'Database', name: 'orders' }]);
  });

  it('gives every container once when paged by cursor', async () => {
    const query = `containers?namespace=${namespace.name}`;
    const all = (await probedeck.api(query)).body.containers.map(({ id }) => id);
    const paged = [];
    for (let cursor = ''; cursor !== null;) {
      const { body } = await probedeck.api(`${query}&limit=4&cursor=${cursor}`);
      expect(body.total).toBe(all.length);
      paged.push(...body.containers.map(({ id }) => id));
      cursor = body.next;
    }
    expect(all.length).toBeGreaterThan(8);
    expect(paged).toEqual(all);
  });
});

describe('the event stream', () => {
  it('says when to fetch the containers again', async () => {
    const headers = { Authorization: `Bearer ${probedeck.token}` };
    const { body } = await fetch(`${probedeck.origin}/api/stream`, { headers });
    await namespace.apply(idle('newcomer'));
    let received = '';
    for await (const chunk of body.pipeThrough(new TextDecoderStream())) {
      if ((received += chunk).includes('containers')) break;
    }
    expect(received).toMatch(/^data: \[.*"containers".*\]$/m);
  });
});

describe('a probe that a patch cannot change for good', () => {
  it.each([
    ['once', /Job/],
    ['bare', /no owner/],
    ['static-lab-node', /static pod.*lab-node/],
  ])('is locked in %s, with the reason', async (name, reason) => {
    const { id, locked } = await probedeck.container(namespace.name, name);
    expect(locked).toMatch(reason);
    expect((await probedeck.api(`containers/${id}/access`)).body).toMatchObject({ allowed: false, reason: locked });
    const reply = await probedeck.api('changes', { containerId: id, probes: RAISE_TIMEOUT, confirm: true });
    expect(reply).toMatchObject(refusal(422, 'locked'));
  });

  it('is locked in a container that is in the pod but not in its template', async () => {
    await namespace.apply({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name: 'adopted', labels: { app: 'meshed' } },
      spec: { nodeSelector: { no: 'node' }, containers: [app(), app({ name: 'injected', ports: [] })] },
    });
    await namespace.apply(workload('ReplicaSet', 'meshed'));
    const { id, locked } = await probedeck.container(namespace.name, 'meshed', { name: 'injected' });
    expect(locked).toMatch(/not in the template/);
    const reply = await probedeck.api('changes', { containerId: id, probes: { liveness: HTTP_PROBE } });
    expect(reply).toMatchObject(refusal(422, 'locked'));
  });
});

describe('pods', () => {
  it('gives probe failures to the container that failed, and not to its neighbour', async () => {
    const failing = await probedeck.container(namespace.name, 'store', {
      until: ({ failures }) => failures.some(({ kind }) => kind === 'http-status'),
    });
    expect(failing.failures).toContainEqual(expect.objectContaining({ probe: 'readiness', kind: 'http-status' }));

    const bystander = await detailOf(await probedeck.container(namespace.name, 'store', { name: 'bystander' }));
    expect(bystander.failures).toEqual([]);
    expect(bystander.events.map(({ reason }) => reason)).not.toContain('Unhealthy');
  });

  it("marks a pod on an older template, and its namesake inherits none of that pod's events", async () => {
    await probedeck.container(namespace.name, 'store', { until: ({ failures }) => failures.length });
    const containers = [{ name: 'app', readinessProbe: null }];
    await namespace.patch('statefulset/store', { spec: { template: { spec: { containers } } } });
    const behind = await probedeck.container(namespace.name, 'store', { until: ({ pods }) => pods.outdated });
    expect(await detailOf(behind)).toMatchObject({ podList: [{ name: 'store-0', outdated: true }] });

    await namespace.kubectl('delete', 'pod/store-0');
    const renewed = await probedeck.container(namespace.name, 'store', { until: ({ pods }) => pods.ready === 1 });
    const detail = await detailOf(renewed);
    expect(detail).toMatchObject({ failures: [], podList: [{ name: 'store-0', outdated: false }] });
    expect(detail.events.map(({ reason }) => reason)).not.toContain('Unhealthy');
    const leftOver = await namespace.read('events', '--field-selector', 'involvedObject.name=store-0,reason=Unhealthy');
    expect(leftOver.items).not.toEqual([]);
  });

  it('serves the restarts, the last termination and the previous log of a container that crashes', async () => {
    const crasher = await probedeck.container(namespace.name, 'crasher', { until: ({ restarts }) => restarts });
    expect(crasher.lastTermination).toMatchObject({ exitCode: 1 });
    await expect
      .poll(async () => (await probedeck.api(`containers/${crasher.id}/log`)).body.text)
      .toContain('fatal: DATABASE_URL is not set');
  });

  it('says why a container that never ended has no previous log', async () => {
    const { id } = await probedeck.container(namespace.name, 'bare');
    const { body } = await probedeck.api(`containers/${id}/log`);
    expect(body).toMatchObject({ pod: 'bare', text: null, note: expect.stringContaining('has not terminated') });
  });
});
