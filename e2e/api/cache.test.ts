import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { onTestFinished } from '../../scripts/test-cleanup';
import { runCli } from '../cli/fixtures';
import { startRelay } from '../../lab/relay';
import { app } from '../support/manifests';
import { startApiProxy } from './api-proxy';
import { idle, kubeconfigFlags, startProbedeck, useNamespace } from './fixtures';
import { lab } from './shared-lab';

const namespace = useNamespace('cache', [idle('kept'), idle('lost-in-restart')]);
const crowded = useNamespace('cache-crowded');

const listOf = (items) => JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
const sourceOf = async (probedeck) => (await probedeck.api('status')).body.source;
const rowsOf = async (probedeck) => (await probedeck.api('containers')).body.containers;
const namesIn = async (probedeck) => (await rowsOf(probedeck)).map(({ workload }) => workload.name);

async function startBehind(proxy, options?) {
  return startProbedeck([...kubeconfigFlags({ cluster: proxy.cluster }), '-n', namespace.name], options);
}

/** Takes the lab offline, and swaps one Deployment for another through a relay that the product does not know. */
async function swapDuringOutage(probedeck, lost, gained) {
  const sideDoor = await startRelay('0', join(lab.dir, 'api.sock'));
  onTestFinished(() => void sideDoor.close());
  onTestFinished(() => lab.online());
  const flags = ['-n', namespace.name, '--server', `https://127.0.0.1:${(sideDoor.address() as AddressInfo).port}`];

  await lab.offline();
  await expect.poll(() => sourceOf(probedeck)).toMatchObject({ state: 'stale', staleSince: expect.any(String) });
  await lab.kubectl([...flags, 'delete', 'deployment', lost]);
  await lab.kubectl([...flags, 'create', '-f', '-'], { input: listOf([idle(gained)]) });
  expect(await namesIn(probedeck)).toContain(lost);
}

async function expectSameAsFreshList(probedeck, proxy) {
  await expect.poll(() => sourceOf(probedeck)).toMatchObject({ state: 'live', problem: null, gaps: [] });
  const fresh = await rowsOf(await startBehind(proxy));
  await expect.poll(() => rowsOf(probedeck)).toEqual(fresh);
}

describe('the cache', () => {
  it('reads a list of more than one page to its end', async () => {
    // Pods that wait at a scheduling gate are the cheapest objects for the lab: no controller works on them.
    const spec = { containers: [app()], schedulingGates: [{ name: 'example.com/never' }] };
    const pods = Array.from({ length: 501 }, (_, n) => ({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name: `pod-${n}` },
      spec,
    }));
    await lab.kubectl(['create', '-n', crowded.name, '--validate=false', '-f', '-'], { input: listOf(pods) });
    onTestFinished(() => lab.kubectl(['delete', '--raw', `/api/v1/namespaces/${crowded.name}/pods`]));

    const proxy = await startApiProxy();
    const probedeck = await startProbedeck([...kubeconfigFlags({ cluster: proxy.cluster }), '-n', crowded.name]);
    expect((await probedeck.api('containers')).body).toMatchObject({ total: 501, synced: true });
    expect(proxy.listsOf('pods').map(({ query }) => query.has('continue'))).toEqual([false, true]);
  });

  it('is healthy but not ready until the last kind has been listed', async () => {
    let release;
    const held = new Promise((resolve) => (release = resolve));
    const proxy = await startApiProxy(({ path }) => path.endsWith('/events') && held);
    const probedeck = await startBehind(proxy, { unsynced: true });
    const statusOf = async (path) => (await fetch(probedeck.origin + path)).status;

    await probedeck.container(namespace.name, 'kept');
    expect([await statusOf('/healthz'), await statusOf('/readyz')]).toEqual([200, 503]);
    expect((await probedeck.api('containers')).body.synced).toBe(false);
    release();
    await expect.poll(() => statusOf('/readyz')).toBe(200);
  });

  it('lists nothing more for more readers', async () => {
    const proxy = await startApiProxy();
    const probedeck = await startBehind(proxy);
    await Promise.all(Array.from({ length: 50 }, () => rowsOf(probedeck)));
    expect(proxy.listsOf('deployments')).toHaveLength(1);
  });

  // A new API server keeps no history from before its start, so it answers the old version with a real 410.
  it('lists again when a restarted API server has forgotten its version', async () => {
    const proxy = await startApiProxy();
    const probedeck = await startBehind(proxy);
    await swapDuringOutage(probedeck, 'lost-in-restart', 'gained-in-restart');
    await lab.restartApi();
    expect(probedeck.output.match(/Cannot reach the cluster/g)).toHaveLength(1);
    await lab.online();

    await expect.poll(() => namesIn(probedeck)).toContain('gained-in-restart');
    // A ReplicaSet is enough to make a row. Only the loss of one shows that Deployments have been listed again.
    await expect.poll(() => namesIn(probedeck)).not.toContain('lost-in-restart');
    expect(proxy.listsOf('deployments')).toHaveLength(2);
    await expectSameAsFreshList(probedeck, proxy);
    expect(await namesIn(probedeck)).not.toContain('lost-in-restart');
  });
});

it('lets a one-off command ride out an overloaded moment', async () => {
  let refused = 0;
  const proxy = await startApiProxy(({ path }, response) => {
    if (path.endsWith('/pods') && refused++ < 2) response.writeHead(429, { 'retry-after': '1' }).end();
  });
  const { stdout, status } = await runCli([
    'triage',
    ...kubeconfigFlags({ cluster: proxy.cluster }),
    '-n',
    namespace.name,
  ]).ended;
  expect({ stdout, status }).toEqual({ stdout: expect.stringContaining('none is restarting'), status: 0 });
  expect(refused).toBeGreaterThan(2);
});
