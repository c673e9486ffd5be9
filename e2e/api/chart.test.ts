import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { ClusterSource } from '../../lib/sources/cluster/cluster-source';
import { TIME_LIMITS } from '../../lib/sources/cluster/time-limits';
import { tempTree } from '../../scripts/temp-tree';
import { onTestFinished } from '../../scripts/test-cleanup';
import { CHART, valueFlags } from '../support/chart';
import { BEHIND_PROXY } from '../support/proxy-sign-in';
import { kubeconfigFlags, probed, RAISE_TIMEOUT, startProbedeck, useNamespace } from './fixtures';
import { lab, LAB_AUTHORITY } from './shared-lab';

const RBAC = 'rbac.authorization.k8s.io';
const EDITORS = [
  {
    apiVersion: `${RBAC}/v1`,
    kind: 'RoleBinding',
    metadata: { name: 'editors' },
    roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: 'edit' },
    subjects: [{ kind: 'Group', name: 'probedeck:sre' }],
  },
];
const SECRET = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'secrets' }, stringData: BEHIND_PROXY.env };

const idle = (name) => probed('Deployment', name, { spec: { replicas: 0 } });
const home = useNamespace('chart-home', [SECRET]);
const shop = useNamespace('chart-shop', [idle('cart'), idle('till'), ...EDITORS]);
afterAll(() => lab.helm(3, ['uninstall', 'probedeck', '-n', home.name]));

const accountToken = async () => (await home.kubectl('create', 'token', 'probedeck')).trim();

/** Installs the chart, and runs what its pod would: the same args, config and env, as the same service account. */
async function install(values) {
  await lab.helm(3, [
    'upgrade',
    '--install',
    '--reset-values',
    'probedeck',
    CHART,
    '-n',
    home.name,
    ...valueFlags(values),
  ]);
  const { items } = await home.read('deployment,configmap,secret');
  const named = (kind, name) => items.find((item) => item.kind === kind && item.metadata.name === name);
  const [{ args, env }] = named('Deployment', 'probedeck').spec.template.spec.containers;
  const root = tempTree({ 'etc/probedeck/config.yaml': named('ConfigMap', 'probedeck').data['config.yaml'] });
  const secrets = env.flatMap(({ name, valueFrom: { secretKeyRef } }) => {
    const value = named('Secret', secretKeyRef.name).data[secretKeyRef.key];
    return value === undefined && secretKeyRef.optional ? [] : [[name, atob(value)]];
  });
  const flags = args.slice(1).map((arg) => arg.replace('=/', `=${root}/`));
  const account = kubeconfigFlags({ user: { token: await accountToken() }, namespace: home.name });
  return startProbedeck([...flags, '--port=0', ...account], { env: Object.fromEntries(secrets) });
}

const canI = (...action) =>
  lab.kubectl(['auth', 'can-i', ...action, `--as=system:serviceaccount:${home.name}:probedeck`]).then(
    () => true,
    () => false,
  );

async function raise(probedeck, name, api = probedeck.api.bind(probedeck)) {
  const { id } = await probedeck.container(shop.name, name);
  return api('changes', { containerId: id, probes: RAISE_TIMEOUT, confirm: true });
}

const timeoutOf = async (name) =>
  (await shop.read('deployment', name)).spec.template.spec.containers[0].livenessProbe.timeoutSeconds;

describe('the chart, installed', () => {
  it('reads the whole cluster with no gap, from a restricted pod, and can change nothing', async () => {
    await lab.kubectl(['label', 'namespace', home.name, 'pod-security.kubernetes.io/enforce=restricted']);
    const probedeck = await install({});
    await expect.poll(async () => (await home.read('pods')).items).toHaveLength(1);

    const { source } = (await probedeck.api('status')).body;
    expect(source).toMatchObject({ user: `system:serviceaccount:${home.name}:probedeck`, state: 'live', gaps: [] });
    expect((await raise(probedeck, 'cart')).body.error.code).toBe('read-only');
    const actions = [
      ['list', 'deployments'],
      ['patch', 'deployments'],
      ['get', 'secrets'],
      ['get', 'replicasets'],
      ['get', 'controllerrevisions'],
    ];
    expect(await Promise.all(actions.map((action) => canI(...action, '-n', shop.name)))).toEqual([
      true,
      false,
      false,
      true,
      true,
    ]);

    // As a kubelet does: by an address that the server was never told.
    expect((await fetch(`${probedeck.origin.replace('127.0.0.1', '127.0.0.2')}/readyz`)).status).toBe(200);
    expect(probedeck.output).not.toContain(probedeck.token);
  });

  it("connects with a pod's own credentials, and follows a token that is rotated", async () => {
    const serviceAccountFolder = tempTree({ token: 'expired', 'ca.crt': readFileSync(LAB_AUTHORITY, 'utf8') });
    const env = {
      HOME: serviceAccountFolder,
      KUBERNETES_SERVICE_HOST: '127.0.0.1',
      KUBERNETES_SERVICE_PORT: `${lab.port}`,
    };
    const source = new ClusterSource({ env, serviceAccountFolder }, [shop.name], [], {
      ...TIME_LIMITS,
      loginIntervalMs: 0,
    });
    onTestFinished(() => source.stop());
    source.start({ upsert() {}, remove() {}, statusChanged() {} });
    await expect.poll(() => source.status().problem).not.toBeNull();
    writeFileSync(join(serviceAccountFolder, 'token'), await accountToken());
    await expect.poll(() => source.status()).toMatchObject({ name: 'in-cluster', state: 'live', gaps: [] });
  });

  it('changes probes in the listed namespaces when writes are on, and has no right elsewhere', async () => {
    const probedeck = await install({ namespaces: [shop.name], writes: { enabled: true } });
    expect((await probedeck.api('status')).body.source.gaps).toEqual([]);
    expect((await raise(probedeck, 'cart')).body).toMatchObject({ target: { name: 'cart' } });
    expect(await timeoutOf('cart')).toBe(5);
    expect(await canI('list', 'pods', '-n', home.name)).toBe(false);
  });

  it('with sign-in, writes only as the people that it names', async () => {
    const probedeck = await install({
      namespaces: [shop.name],
      writes: { enabled: true },
      existingSecret: SECRET.metadata.name,
      ...BEHIND_PROXY.config,
      impersonation: { enabled: true, users: ['zoë'], groups: ['sre'] },
    });
    expect((await probedeck.as('zoë').api('containers')).body.total).toBe(0);
    expect((await raise(probedeck, 'till')).status).toBe(403);
    expect((await raise(probedeck, 'till', probedeck.as('bob', ['sre']).api)).body.error.message).toContain(
      'may not impersonate probedeck:bob',
    );
    expect(await timeoutOf('till')).toBe(3);

    expect((await raise(probedeck, 'till', probedeck.as('zoë', ['sre']).api)).body).toMatchObject({
      actor: 'probedeck:zoë',
    });
    expect(await timeoutOf('till')).toBe(5);
  });
});
