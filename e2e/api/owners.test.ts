import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, it } from 'vitest';
import { tempTree } from '../../scripts/temp-tree';
import { createOwner, installCrds, resourceName } from '../support/custom-resources';
import { app, readerRole, workload } from '../support/manifests';
import { startApiProxy } from './api-proxy';
import {
  eventually,
  idle,
  kubeconfigFlags,
  RAISE_TIMEOUT,
  refusal,
  startProbedeck,
  useNamespace,
  useProbedeck,
} from './fixtures';
import { KAFKA, LIVE, OWNER_CASES } from './owner-cases';
import { lab } from './shared-lab';

const kind = (apiVersion: string, name: string) => ({ apiVersion, kind: name });
const CEPH = kind('ceph.rook.io/v1', 'CephCluster');
const ROLLOUT = kind('argoproj.io/v1alpha1', 'Rollout');
const POOL = kind('kafka.strimzi.io/v1', 'KafkaNodePool');
const POD_SET = kind('core.strimzi.io/v1', 'StrimziPodSet');
const [SERVICE, CONFIGURATION, REVISION] = ['Service', 'Configuration', 'Revision'].map((name) =>
  kind('serving.knative.dev/v1', name),
);
const WIDGET = kind('example.com/v1', 'Widget');

const namespace = useNamespace('owners', readerRole('viewer'));
beforeAll(() => installCrds(lab, [...OWNER_CASES, POOL, POD_SET, SERVICE, CONFIGURATION, REVISION, WIDGET]));
const probedeck = useProbedeck(['-n', namespace.name]);

const own = (of, name: string, spec: object, metadata = {}, controller = true) =>
  createOwner(
    lab,
    namespace.name,
    { ...kind(of.apiVersion, of.kind), metadata: { name, ...metadata }, spec },
    controller,
  );
const specOf = async (of, name: string) => (await namespace.read(`${resourceName(of)}/${name}`)).spec;
const NOWHERE = { nodeSelector: { no: 'node' } };

/** What an operator would make. No node takes its pods. */
function made(what: string, name: string, container: string, metadata: object, replicas = 0) {
  const containers = [app({ name: container, startupProbe: LIVE, livenessProbe: LIVE, readinessProbe: LIVE })];
  return what === 'Pod'
    ? { apiVersion: 'v1', kind: 'Pod', metadata: { name, ...metadata }, spec: { ...NOWHERE, containers } }
    : workload(what, name, { containers, metadata, spec: { replicas }, podSpec: NOWHERE });
}

async function change(name: string, container: string, request: object, server = probedeck) {
  const { id } = await server.container(namespace.name, name, { name: container });
  return server.api('changes', { containerId: id, ...request });
}

describe.concurrent('an adapter', () => {
  it.each(OWNER_CASES)('sets $container in a $kind and nothing else, and undoes that exactly', async (owner) => {
    const { name, makes, container, edit, expected, workload: workloadName = name } = owner;
    const ownership = await own(owner, name, owner.spec);
    if (makes) await namespace.apply(made(makes, workloadName, container, ownership));
    const before = await specOf(owner, name);

    const { body } = await change(workloadName, container, { probes: edit });
    expect(body).toMatchObject({ target: { kind: owner.kind, name }, warnings: [] });
    const after = await specOf(owner, name);
    expect(after).toEqual({ ...before, ...expected });
    expect(JSON.stringify(body)).not.toContain('env-value');

    expect((await probedeck.api(`changes/${body.id}/undo`, {})).body.state).toBe('undone');
    expect(await specOf(owner, name)).toEqual(before);

    const env = { PATH: `${join(lab.dir, 'bin')}:${process.env.PATH}`, KUBECACHEDIR: join(lab.dir, 'kubectl-cache') };
    await promisify(execFile)('sh', ['-c', body.steps[0].command], { env });
    expect(await specOf(owner, name)).toEqual(after);
  });

  it('says how far a change reaches, and asks first', async () => {
    const ownership = await own(CEPH, 'store', {});
    const osds = Array.from({ length: 12 }, (_, id) => made('Deployment', `store-osd-${id}`, 'osd', ownership, 1));
    await namespace.apply(...osds, made('Deployment', 'store-mon', 'mon', ownership, 1));
    await probedeck.container(namespace.name, 'store-mon', { name: 'mon' });

    const reply = await change('store-osd-3', 'osd', { probes: { liveness: { timeoutSeconds: 8 } } });
    expect(reply).toMatchObject(refusal(428, 'confirmation-required'));
    expect(reply.body.error.risks).toEqual([
      { code: 'wider-reach', message: expect.stringContaining('Restarts all 12 OSDs') },
    ]);
    expect(await specOf(CEPH, 'store')).toEqual({});

    const { body } = await change('store-osd-3', 'osd', { probes: { liveness: { timeoutSeconds: 8 } }, confirm: true });
    const { id } = await probedeck.container(namespace.name, 'store-osd-7', { name: 'osd' });
    expect((await probedeck.api(`changes?containerId=${id}`)).body.changes).toMatchObject([{ id: body.id }]);
  });

  it('refuses what its operator would ignore, and keeps what others added when it undoes', async () => {
    await namespace.apply(made('Deployment', 'picky', 'mon', await own(CEPH, 'picky', {})));
    for (const [probes, why] of [
      [{ readiness: { timeoutSeconds: 8 } }, 'no field'],
      [{ liveness: { exec: { command: ['false'] } } }, 'Rook sets the handler itself'],
      [{ liveness: { initialDelaySeconds: 0 } }, 'treats 0 as unset'],
    ]) {
      const reply = await change('picky', 'mon', { probes });
      expect(reply).toMatchObject(refusal(422, 'locked'));
      expect(reply.body.error.message).toContain(why);
    }

    const { body } = await change('picky', 'mon', { probes: { liveness: { timeoutSeconds: 8 } } });
    const healthCheck = { startupProbe: { osd: { disabled: true } } };
    await namespace.kubectl(
      'patch',
      'cephcluster/picky',
      '--type=merge',
      '-p',
      JSON.stringify({ spec: { healthCheck } }),
    );
    await probedeck.api(`changes/${body.id}/undo`, {});
    expect(await specOf(CEPH, 'picky')).toEqual({ healthCheck });
  });

  it('reaches the Kafka from a broker, through its node pool and a label', async () => {
    const kafka = kind(POOL.apiVersion, 'Kafka');
    const labels = { 'strimzi.io/cluster': 'events' };
    await own(kafka, 'events', { kafka: KAFKA });
    const pool = await own(
      POOL,
      'mixed',
      { replicas: 1, roles: ['broker'], storage: { type: 'ephemeral' } },
      { labels },
      false,
    );
    const set = await own(POD_SET, 'events-mixed', { selector: {}, pods: [] }, pool);
    await namespace.apply(made('Pod', 'events-mixed-0', 'kafka', set));

    const { id } = await probedeck.container(namespace.name, 'events-mixed', {
      name: 'kafka',
      until: ({ probeOwner }) => probeOwner,
    });
    const { owners } = (await probedeck.api(`containers/${id}`)).body;
    expect(owners.map((owner) => owner.kind)).toEqual(['StrimziPodSet', 'KafkaNodePool', 'Kafka']);
    await change('events-mixed', 'kafka', { probes: { liveness: { timeoutSeconds: 8 } } });
    expect((await specOf(kafka, 'events')).kafka.livenessProbe).toMatchObject({
      initialDelaySeconds: 60,
      timeoutSeconds: 8,
    });
  });

  it('patches the Deployment that a Rollout refers to, and lists only the Rollout', async () => {
    await namespace.apply(idle('lender'));
    const workloadRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'lender' };
    await own(ROLLOUT, 'borrower', { replicas: 4, workloadRef, strategy: { blueGreen: { activeService: 'web' } } });
    const { revision } = await probedeck.container(namespace.name, 'borrower');
    expect((await probedeck.api('containers?q=lender')).body.total).toBe(0);

    const { body } = await change('borrower', 'app', { probes: RAISE_TIMEOUT, baseRevision: revision });
    expect(body.target).toMatchObject(workloadRef);
    expect(body.steps[0].reach).toContain('all 4 pods in a blue-green update');
    expect((await specOf(ROLLOUT, 'borrower')).template).toBeUndefined();
    await probedeck.container(namespace.name, 'borrower', {
      until: ({ probes }) => probes.liveness.timeoutSeconds === 5,
    });
  });

  it('names the Knative Service, and gives a snippet that it accepts', async () => {
    const containers = [{ image: 'example.com/thumbs:1' }];
    const service = await own(SERVICE, 'thumbs', { template: { spec: { containers } } });
    const configuration = await own(CONFIGURATION, 'thumbs', { template: { spec: { containers } } }, service);
    const revision = await own(REVISION, 'thumbs-1', { containers }, configuration);
    await namespace.apply(made('Deployment', 'thumbs-1', 'user-container', revision));
    await probedeck.container(namespace.name, 'thumbs-1', {
      name: 'user-container',
      until: ({ probeOwner }) => probeOwner?.kind === 'Service',
    });

    const reply = await change('thumbs-1', 'user-container', {
      probes: { liveness: { timeoutSeconds: 8 } },
      confirm: true,
    });
    expect(reply).toMatchObject(refusal(422, 'locked'));
    expect(reply.body.error.message).toContain('Knative Service thumbs');
    await namespace.kubectl('patch', `${resourceName(SERVICE)}/thumbs`, '--type=merge', '-p', reply.body.error.snippet);
    expect((await specOf(SERVICE, 'thumbs')).template.spec.containers[0].livenessProbe).toEqual({
      ...LIVE,
      timeoutSeconds: 8,
    });
  });

  it('says that a paused daemon holds a change up, and lets its own workload be patched', async () => {
    const labels = { 'ceph.rook.io/do-not-reconcile': '' };
    const owned = await own(kind('ceph.rook.io/v1', 'CephNFS'), 'fenced', { server: { active: 1 } });
    await namespace.apply(made('Deployment', 'fenced', 'nfs-ganesha', { ...owned, labels }, 1));
    const probes = { liveness: { timeoutSeconds: 8 } };
    const direct = await change('fenced', 'nfs-ganesha', { probes, direct: true, dryRun: true });
    expect(direct.body).toMatchObject({ risks: [], steps: [{ takeBack: { automatic: false } }] });

    const { body } = await change('fenced', 'nfs-ganesha', { probes });
    const why = expect.stringContaining('Deployment fenced has the label ceph.rook.io/do-not-reconcile');
    expect(body.warnings).toEqual([why]);
    await eventually(async () =>
      expect((await probedeck.api(`changes/${body.id}`)).body).toMatchObject({ state: 'stalled', detail: why }),
    );
  });

  it('says that a paused resource holds a change up', async () => {
    const prometheus = kind('monitoring.coreos.com/v1', 'Prometheus');
    await namespace.apply(
      made('StatefulSet', 'resting', 'prometheus', await own(prometheus, 'resting', { paused: true }), 1),
    );
    const { body } = await change('resting', 'prometheus', { probes: { liveness: { timeoutSeconds: 8 } } });
    expect(body.warnings).toEqual([expect.stringContaining('paused by spec.paused')]);
    await eventually(async () =>
      expect((await probedeck.api(`changes/${body.id}`)).body).toMatchObject({
        state: 'stalled',
        detail: expect.stringContaining('paused'),
      }),
    );
  });
});

describe('an operator that is not built in', () => {
  beforeAll(async () => namespace.apply(made('Deployment', 'widget', 'app', await own(WIDGET, 'blue', { size: 1 }))));
  const probes = { liveness: { timeoutSeconds: 8 } };

  it('is named, and its workload is patched only after a warning', async () => {
    const reply = await change('widget', 'app', { probes });
    expect(reply.body.error.risks).toEqual([
      { code: 'overruled', message: expect.stringMatching(/^Widget blue .* probably be reverted/) },
    ]);
    const { body } = await change('widget', 'app', { probes, confirm: true });
    expect(body.target.kind).toBe('Deployment');
    expect((await probedeck.api(`changes/${body.id}/undo`, {})).body.state).toBe('undone');
  });

  it('can be taught in the config file', async () => {
    const text = 'operators:\n- group: example.com\n  kind: Widget\n  path: spec.health.{probe}\n  strategy: merge\n';
    const config = join(tempTree({ 'config.yaml': text }), 'config.yaml');
    const taught = await startProbedeck(['--kubeconfig', lab.kubeconfig(), '-n', namespace.name, '--config', config]);
    await change('widget', 'app', { probes }, taught);
    expect(await specOf(WIDGET, 'blue')).toEqual({ size: 1, health: probes });
  });
});

it('misses nothing for a user who may not read custom resources, and says what a change would need', async () => {
  await namespace.apply(made('Deployment', 'hidden', 'mon', await own(CEPH, 'hidden', {})));
  const viewer = await startProbedeck(['--kubeconfig', lab.kubeconfig('viewer'), '-n', namespace.name]);
  const { id, probeOwner } = await viewer.container(namespace.name, 'hidden', { name: 'mon' });
  expect(probeOwner).toMatchObject({ kind: 'CephCluster', name: 'hidden' });
  expect((await viewer.api('status')).body.source).toMatchObject({ state: 'live', gaps: [] });
  expect((await viewer.api(`containers/${id}/access`)).body.reason).toBe(
    'viewer may not patch cephclusters in owners.',
  );
});

it('goes on without a kind that cannot be listed, and says so', async () => {
  const proxy = await startApiProxy(({ path }, response) => {
    if (path.endsWith('/rollouts'))
      response.writeHead(500).end(JSON.stringify({ message: 'conversion webhook failed' }));
  });
  const server = await startProbedeck([...kubeconfigFlags({ cluster: proxy.cluster }), '-n', namespace.name]);
  await expect
    .poll(async () => (await server.api('status')).body.source)
    .toMatchObject({
      state: 'live',
      gaps: [{ message: expect.stringMatching(/^Rollout resources .*conversion webhook/) }],
    });
});
