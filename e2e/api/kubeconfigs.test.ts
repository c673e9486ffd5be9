import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ClusterSource } from '../../lib/sources/cluster/cluster-source';
import { tempTree } from '../../scripts/temp-tree';
import { onTestFinished } from '../../scripts/test-cleanup';
import { clientOf } from '../support/api-client';
import { startConnectProxy } from './connect-proxy';
import { idle, kubeconfigFlags, kubeconfigText, startProbedeck, useNamespace } from './fixtures';
import { lab, LAB_AUTHORITY, LAB_SERVER, tokenOf } from './shared-lab';

const namespace = useNamespace('kubeconfigs', [idle('web')]);

const sourceOf = async (probedeck) => (await probedeck.api('status')).body.source;

/** Notes each run in `runs`, and answers with what `token` holds. Both lie beside it. */
const PLUGIN = `
const fs = require('node:fs');
const token = fs.readFileSync(__dirname + '/token', 'utf8');
fs.appendFileSync(__dirname + '/runs', process.env.KUBERNETES_EXEC_INFO + '\\n');
console.log(JSON.stringify({ status: { token } }));`;

async function startWithPlugin(token) {
  const folder = tempTree({ 'plugin.cjs': PLUGIN, token, runs: '' });
  const exec = {
    apiVersion: 'client.authentication.k8s.io/v1',
    command: process.execPath,
    args: [join(folder, 'plugin.cjs')],
    provideClusterInfo: true,
  };
  writeFileSync(join(folder, 'config'), kubeconfigText({ user: { exec } }));
  return {
    probedeck: await startProbedeck(['--kubeconfig', join(folder, 'config')]),
    runs: () =>
      readFileSync(join(folder, 'runs'), 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
  };
}

describe('kubeconfigs', () => {
  it.each([
    [[], 'lab', 'admin'],
    [['--context', 'other'], 'other', 'editor'],
  ])('are merged with the first of a repeated name winning, given %j', async (flags, name, user) => {
    const second = {
      'current-context': 'other',
      clusters: [{ name: 'lab', cluster: { server: 'https://127.0.0.1:1' } }],
      users: [
        { name: 'someone', user: { token: 'shadowed' } },
        { name: 'another', user: { token: tokenOf('editor') } },
      ],
      contexts: [{ name: 'other', context: { cluster: 'lab', user: 'another' } }],
    };
    const folder = tempTree({ first: kubeconfigText({}), second: JSON.stringify(second) });
    const KUBECONFIG = ['first', 'absent', 'second'].map((file) => join(folder, file)).join(delimiter);
    expect(await sourceOf(await startProbedeck(flags, { env: { KUBECONFIG } }))).toMatchObject({ name, user });
  });

  it('name a certificate and a token file relative to their own folder, and may act as another user', async () => {
    const folder = tempTree({
      'kube/config': kubeconfigText({
        cluster: { server: LAB_SERVER, 'certificate-authority': '../ca.crt' },
        user: { tokenFile: 'token', as: 'jane', 'as-groups': ['sre', 'system:masters'] },
      }),
      'kube/token': `${tokenOf('admin')}\n`,
      'ca.crt': readFileSync(LAB_AUTHORITY, 'utf8'),
    });
    const probedeck = await startProbedeck(['--kubeconfig', join(folder, 'kube/config')]);
    expect(await sourceOf(probedeck)).toMatchObject({ state: 'live', user: 'jane', gaps: [] });
  });

  it('send the extras of the user that they act as', async () => {
    const extra = { scopes: ['view', 'édit'], 'example.com/team (100%)': ['sre'] };
    const user = { token: tokenOf('admin'), as: 'żaneta', 'as-user-extra': extra };
    const { body } = await clientOf(join(tempTree({ config: kubeconfigText({ user }) }), 'config')).json({
      method: 'POST',
      path: '/apis/authentication.k8s.io/v1/selfsubjectreviews',
      body: { apiVersion: 'authentication.k8s.io/v1', kind: 'SelfSubjectReview' },
    });
    expect(body.status.userInfo).toMatchObject({ username: 'żaneta', extra });
  });

  it('may reach the cluster through a proxy-url', async () => {
    const { url: proxyUrl, targets } = await startConnectProxy();
    const cluster = { server: LAB_SERVER, 'certificate-authority': LAB_AUTHORITY, 'proxy-url': proxyUrl };
    expect(await sourceOf(await startProbedeck(kubeconfigFlags({ cluster })))).toMatchObject({ state: 'live' });
    expect([...targets]).toEqual([new URL(LAB_SERVER).host]);
  });

  it.each([
    [{}, { state: 'connecting', problem: expect.stringContaining('certificate is not signed') }],
    [{ 'insecure-skip-tls-verify': true }, { state: 'live' }],
  ])('trust an unknown certificate only when they say so: %j', async (setting, expected) => {
    const flags = kubeconfigFlags({ cluster: { server: LAB_SERVER, ...setting } });
    const probedeck = await startProbedeck(flags, { unsynced: true });
    await expect.poll(() => sourceOf(probedeck)).toMatchObject(expected);
  });

  it("give way to a pod's service account when there are none", async () => {
    const serviceAccountFolder = tempTree({
      token: tokenOf('admin'),
      'ca.crt': readFileSync(LAB_AUTHORITY, 'utf8'),
      namespace: namespace.name,
    });
    const env = { HOME: tempTree(), KUBERNETES_SERVICE_HOST: '127.0.0.1', KUBERNETES_SERVICE_PORT: String(lab.port) };
    const source = new ClusterSource({ env, serviceAccountFolder }, [namespace.name], []);
    onTestFinished(() => source.stop());
    const records = [];
    source.start({ upsert: (record) => records.push(record), remove() {}, statusChanged() {} });

    await expect.poll(() => source.status()).toMatchObject({ name: 'in-cluster', user: 'admin', state: 'live' });
    expect(records.map(({ ref }) => ref?.name)).toContain('web');
  });
});

describe('a login plugin', () => {
  it('runs once for all requests, and is told of the cluster', async () => {
    const { probedeck, runs } = await startWithPlugin(tokenOf('admin'));
    expect(await sourceOf(probedeck)).toMatchObject({ state: 'live', user: 'admin' });
    expect(runs()).toMatchObject([
      { kind: 'ExecCredential', spec: { interactive: false, cluster: { server: LAB_SERVER } } },
    ]);
  });
});
