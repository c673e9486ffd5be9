import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { openScratchDatabase } from '../../lib/history/database';
import { loadConfig } from '../../lib/config/config';
import { Engine } from '../../lib/engine/engine';
import { openSource } from '../../lib/engine/open-source';
import { onTestFinished } from '../../scripts/test-cleanup';
import { readerRole } from '../support/manifests';
import { account, grant, mayImpersonate, SERVER_RULES, tokenOfAccount } from '../support/people';
import { Probedeck } from '../support/probedeck';
import { BEHIND_PROXY } from '../support/proxy-sign-in';
import {
  eventually,
  idle,
  kubeconfigFlags,
  kubeconfigText,
  probed,
  RAISE_TIMEOUT,
  refusal,
  useNamespace,
} from './fixtures';
import { ROUTES, routesOfTheApp, type Ids } from './route-table';
import { lab } from './shared-lab';

/** In the name of the hidden namespace, and of all that is in it. */
const HIDDEN = /hush/;
const EDITOR = 'Zoë 山田';
const TEAM = 'équipe';

const [podsOnly, podsOnlyBinding] = readerRole('pods-only', ['pods/log', 'events']);
const [proxyRole, proxyBinding] = readerRole('proxy-only');
const hush = useNamespace('hush-shop', [
  probed('StatefulSet', 'hush-db', { spec: { updateStrategy: { type: 'OnDelete' } } }),
  probed('Deployment', 'hush-web'),
  idle('hush-idle'),
  idle('hush-spare'),
  grant('viewer', 'view', 'viewer'),
  grant('team', 'edit', TEAM, 'Group'),
  grant('leaver', 'view', 'leaver'),
  grant('unlisted', 'edit', 'unlisted'),
  grant('unlisted-group', 'edit', 'unlisted', 'Group'),
  podsOnly,
  { ...proxyRole, rules: [{ apiGroups: [''], resources: ['pods', 'pods/proxy'], verbs: ['get', 'list'] }] },
  { ...proxyBinding, subjects: [{ kind: 'User', name: 'probedeck:proxy-only' }] },
  { ...podsOnlyBinding, subjects: [{ kind: 'User', name: 'probedeck:pods-only' }] },
  ...account('hush-shop', 'namespaced', 'Role', SERVER_RULES),
]);
const open = useNamespace('people-open', [
  idle('front'),
  grant('outsider', 'edit', 'outsider'),
  grant('team', 'edit', TEAM, 'Group'),
  ...account('people-open', 'people-server', 'ClusterRole', [
    ...SERVER_RULES,
    mayImpersonate('users', [EDITOR, 'viewer', 'outsider', 'pods-only', 'proxy-only', 'member', 'colleague']),
    mayImpersonate('groups', [TEAM]),
  ]),
]);

const probedeck = new Probedeck();
const editor = () => probedeck.as(EDITOR, ['everyone', TEAM]);
const idOf = async (namespace, name) => (await probedeck.container(namespace.name, name)).id;
let ids: Ids;
let leaverHears;
let withdrawnAt;

/** All that the person's stream has sent so far. */
async function listen({ headers }) {
  const { body } = await fetch(`${probedeck.origin}/api/stream`, { headers });
  let text = '';
  void (async () => {
    for await (const chunk of body.pipeThrough(new TextDecoderStream())) text += chunk;
  })().catch(() => {});
  return () => text;
}

beforeAll(async () => {
  const kubeconfig = join(probedeck.home, 'kubeconfig');
  writeFileSync(kubeconfig, kubeconfigText({ user: { token: await tokenOfAccount(lab, open.name, 'people-server') } }));
  await probedeck.launch(['--kubeconfig', kubeconfig], {
    ...BEHIND_PROXY,
    env: { ...BEHIND_PROXY.env, PROBEDECK_METRICS_TOKEN: 'the-metrics-token-of-the-tests-0123' },
  });

  // First, so that the other tests run while the right is still remembered.
  expect((await probedeck.as('leaver').api('status')).body.namespaces).toEqual([hush.name]);
  leaverHears = await listen(probedeck.as('leaver'));
  await hush.kubectl('delete', 'rolebinding', 'leaver');
  withdrawnAt = Date.now();

  const running = async (name) => (await probedeck.container(hush.name, name, { until: ({ pods }) => pods.ready })).id;
  const [db, web] = [await running('hush-db'), await running('hush-web')];
  const measurement = await editor().api('measurements', { containerIds: [web] });
  await editor().api(`measurements/${measurement.body.id}/stop`, {});
  const change = await editor().api('changes', { containerId: db, probes: RAISE_TIMEOUT, confirm: true });
  // So tolerant a probe is watched for longer than these tests run, which keeps the batch running.
  const action = { type: 'set', probes: { liveness: { failureThreshold: 1000 } } };
  const batch = await editor().api('batches', { containerIds: [web], action, confirm: true });
  expect([change, batch, measurement]).toMatchObject(Array(3).fill({ status: 200 }));
  ids = {
    db,
    idle: await idOf(hush, 'hush-idle'),
    change: change.body.id,
    batch: batch.body.id,
    measurement: measurement.body.id,
  };
  await eventually(async () => {
    expect((await editor().api(`changes/${ids.change}`)).body.state).toBe('stalled');
    expect((await editor().api(`batches/${ids.batch}`)).body.items[0].change.steps[0].state).toBe('applied');
  });
});

afterAll(async () => {
  await probedeck.stop();
  await lab.kubectl(['delete', 'clusterrole,clusterrolebinding', 'people-server']);
});

describe('someone with part of the rights', () => {
  it('gets no log, saved log or event, although the server may read them all', async () => {
    const { api } = probedeck.as('pods-only');
    expect((await editor().api(`changes/${ids.change}/logs`)).body.logs).toHaveLength(1);
    expect(await api(`changes/${ids.change}/logs`)).toMatchObject(refusal(403, 'forbidden'));
    expect((await editor().api(`containers/${ids.db}`)).body.events).not.toEqual([]);
    expect((await api(`containers/${ids.db}`)).body).toMatchObject({ events: [], eventsWithheld: true });

    const crasher = idle('hush-crash');
    crasher.spec = { ...crasher.spec, replicas: 1 };
    crasher.spec.template.spec.containers[0].command = ['sh', '-c', 'echo fatal error; exit 1'];
    await hush.apply(crasher);
    const { id } = await probedeck.container(hush.name, 'hush-crash', {
      until: ({ verdict }) => verdict?.quote === 'fatal error',
    });
    await eventually(async () => expect((await editor().api(`containers/${id}/log`)).body.text).toContain('fatal'));
    expect((await api(`containers/${id}/log`)).body).toMatchObject({
      text: null,
      note: expect.stringContaining('pods/log'),
    });
    expect((await probedeck.as('unlisted').api(`containers/${id}/log`)).body).toMatchObject({
      text: null,
      note: expect.stringContaining('may not impersonate'),
    });
    const { verdict } = (await api(`containers/${id}`)).body;
    expect(verdict).toMatchObject({ cause: 'crash', quote: null });
    expect(JSON.stringify((await api('triage')).body)).not.toContain('fatal error');
    await hush.kubectl('delete', 'deployment', 'hush-crash', '--wait=false');
  });

  it('is told that they may see nothing, with no rights at all', async () => {
    expect((await probedeck.as('nobody').api('status')).body).toMatchObject({
      containers: 0,
      forbidden: expect.stringContaining('probedeck:nobody may not list pods'),
    });
  });
});

describe('every route', () => {
  async function call(route, headers, own = ids) {
    const { id = 'db', query = '', body = () => ({}) } = ROUTES[route];
    const [method, path] = route.split(' ');
    const response = await fetch(`${probedeck.origin}${path.replace(/\[.*\]/, own[id])}?${query}`, {
      method,
      headers,
      body: method === 'GET' ? undefined : JSON.stringify(body(own)),
    });
    if (response.headers.get('content-type') !== 'text/event-stream')
      return { status: response.status, text: await response.text() };
    await response.body.cancel();
    return { status: response.status, text: '' };
  }

  it('has a row in the table', async () => {
    expect(Object.keys(ROUTES).sort()).toEqual((await routesOfTheApp()).sort());
  });

  it.each(Object.keys(ROUTES))('%s answers each as their rights allow', async (route) => {
    const { statuses, anonymous = 401 } = ROUTES[route];
    const stranger = await call(route, { Origin: probedeck.origin });
    const outsider = await call(route, probedeck.as('outsider').headers);
    const members = [await call(route, probedeck.as('viewer').headers), await call(route, editor().headers)];
    const replies = [stranger, outsider, ...members];
    const said = replies.map(({ text }) => text.slice(0, 300)).join('\n');
    expect(
      replies.map(({ status }) => status),
      said,
    ).toEqual([anonymous, ...statuses]);
    expect(stranger.text + outsider.text).not.toMatch(HIDDEN);
    if (outsider.status !== 404) return;
    const madeUp = { db: 'none', idle: 'none', change: 'none', batch: 'none' };
    expect(outsider).toEqual(await call(route, probedeck.as('outsider').headers, madeUp));
  });
});

describe('someone from another namespace', () => {
  it('counts and finds only their own, where a member finds the hidden names', async () => {
    const { api } = probedeck.as('outsider');
    expect((await api('status')).body).toMatchObject({
      source: { user: 'probedeck:outsider' },
      forbidden: null,
      containers: 1,
      namespaces: [open.name],
      kinds: ['Deployment'],
    });
    for (const path of ['containers?q=hush', `containers?namespace=${hush.name}`, 'findings?q=hush', 'audit?q=hush']) {
      expect((await api(path)).body.total, path).toBe(0);
      expect(JSON.stringify((await probedeck.as('viewer').api(path)).body), path).toMatch(HIDDEN);
    }
  });

  it('hears of their own changes, and of no other in their stream or by a cursor', async () => {
    const outsider = probedeck.as('outsider');
    const [outsiderHears, editorHears] = [await listen(outsider), await listen(editor())];
    await editor().api('changes', { containerId: await idOf(hush, 'hush-spare'), probes: RAISE_TIMEOUT });
    await expect.poll(editorHears).toContain('changes');
    expect((await outsider.api('changes?limit=1')).body).toEqual({ changes: [], next: null });
    expect(outsiderHears()).not.toMatch(/changes|containers/);

    const own = await outsider.api('changes', { containerId: await idOf(open, 'front'), probes: RAISE_TIMEOUT });
    await expect.poll(outsiderHears).toContain('changes');
    expect((await outsider.api('changes?limit=1')).body).toMatchObject({ changes: [{ id: own.body.id }], next: null });
  });
});

describe('impersonation', () => {
  const edit = (timeoutSeconds) => ({ containerId: ids.idle, probes: { liveness: { timeoutSeconds } } });

  it("made the editor's change, which the server's own account could not", async () => {
    const { body } = await probedeck.api('changes', edit(9));
    expect(body.error.message).toMatch(/people-server.* cannot patch/);
    expect((await editor().api(`changes/${ids.change}`)).body).toMatchObject({
      actor: `probedeck:${EDITOR}`,
      detail: `Undone by probedeck:${EDITOR}.`,
      unblocked: [{ actor: `probedeck:${EDITOR}` }],
      warnings: [],
    });
    const { items } = await hush.read('events', '--field-selector', 'reason=ProbeChanged');
    expect(items[0].message).toContain(`by probedeck:${EDITOR}`);
  });

  it('keeps the results of a test from those who may not make one', async () => {
    const [path, viewer] = [`containers/${ids.db}/tests`, probedeck.as('viewer')];
    const { id } = await probedeck.container(hush.name, 'hush-web', {
      until: ({ pods }) => pods.ready && !pods.outdated,
    });
    await eventually(async () => {
      const { tests } = (await editor().api(`containers/${id}/tests`)).body;
      if (!tests.some(({ state }) => state !== 'failed'))
        await editor().api(`containers/${id}/tests`, { probe: 'liveness' });
      expect(tests.flatMap(({ samples }) => samples)[0]).toMatchObject({ status: 200 });
    });
    expect((await viewer.api(`containers/${id}/tests`)).body.tests).toEqual([]);
    expect((await viewer.api(path)).body.access).toMatchObject({ allowed: false });
  });

  it('forwards a port as the person, and keeps the result from those who may only use the proxy', async () => {
    const { id } = await probedeck.container(hush.name, 'hush-web');
    const path = `containers/${id}/tests`;
    const request = { probe: 'liveness', route: 'portforward' };
    const routesSeenBy = async ({ api }) => (await api(path)).body.tests.map(({ route }) => route);
    await editor().api(path, request);
    await eventually(async () => {
      const [{ route, samples }] = (await editor().api(path)).body.tests;
      expect([route, samples[0]?.status]).toEqual(['portforward', 200]);
    });
    const proxyOnly = probedeck.as('proxy-only');
    expect(await proxyOnly.api(path, request)).toMatchObject(refusal(403, 'forbidden'));
    expect(new Set(await routesSeenBy(proxyOnly))).toEqual(new Set(['proxy']));
  });

  it('tells a right that is lacking from one that the server may not use', async () => {
    const reasonFor = async ({ api }) => (await api(`containers/${ids.idle}/access`)).body.reason;
    expect(await reasonFor(editor())).toBeUndefined();
    expect(await reasonFor(probedeck.as('viewer'))).toBe('probedeck:viewer may not patch deployments in hush-shop.');

    const unlisted = probedeck.as('unlisted');
    expect(await unlisted.api(`containers/${ids.db}/tests`, { probe: 'liveness' })).toMatchObject({ status: 403 });
    expect(await reasonFor(unlisted)).toContain('Probedeck may not impersonate probedeck:unlisted');
    expect(await unlisted.api('changes', edit(9))).toMatchObject(refusal(403, 'cannot-impersonate'));
    expect((await unlisted.api('changes/export', edit(9))).status).toBe(200);

    const member = probedeck.as('member', ['unlisted']);
    const aboutGroup = /may not impersonate probedeck:unlisted, .* as a member/;
    expect(await reasonFor(member)).toMatch(aboutGroup);
    expect((await member.api('changes', edit(9))).body.error.message).toMatch(aboutGroup);
  });

  it("sends a batch's undo as whoever asked for it, and keeps one person's key from another", async () => {
    const colleague = probedeck.as('colleague', [TEAM]);
    const action = { type: 'set', probes: { liveness: { timeoutSeconds: 8 } } };
    const request = { containerIds: [await idOf(hush, 'hush-spare')], action, idempotencyKey: 'key' };
    const { id } = (await editor().api('batches', request)).body;
    const read = async () => (await editor().api(`batches/${id}`)).body;
    await expect.poll(read).toMatchObject({ items: [{ change: { steps: [{ state: 'applied' }] } }] });
    expect((await probedeck.as('outsider').api('batches', request)).status).toBe(422);
    // The same name, without the group that let it see the batch.
    expect(await probedeck.as(EDITOR).api('batches', request)).toMatchObject(refusal(404, 'not-found'));

    await colleague.api(`batches/${id}/undo`, { confirm: true });
    await expect.poll(read).toMatchObject({
      state: 'undone',
      undoneBy: 'probedeck:colleague',
      items: [{ change: { actor: `probedeck:${EDITOR}` }, undo: { actor: 'probedeck:colleague' } }],
    });
  });
});

it('reviews rights where it is installed for one namespace, and names no other that it was refused', async () => {
  const config = await loadConfig(undefined, { XDG_CONFIG_HOME: '/nonexistent' });
  const [, kubeconfig] = kubeconfigFlags({ user: { token: await tokenOfAccount(lab, hush.name, 'namespaced') } });
  const source = await openSource({ kubeconfig, namespaces: [hush.name, open.name], files: [] }, config);
  const database = openScratchDatabase();
  const engine = new Engine({
    source,
    config,
    database,
    metrics: null,
    readOnly: false,
    label: null,
    onError: () => {},
  });
  engine.start();
  onTestFinished(() => engine.stop());
  await vi.waitUntil(() => source.status().synced, { timeout: 90_000, interval: 20 });

  const statusOf = async (name) =>
    engine.status(await engine.personOf(name && { name: `probedeck:${name}`, groups: [] }));
  expect(JSON.stringify(await statusOf(null))).toContain(open.name);
  expect(await statusOf('viewer')).toMatchObject({ namespaces: [hush.name], source: { gaps: [] } });
  expect(JSON.stringify(await statusOf('outsider'))).not.toMatch(HIDDEN);
});

it('takes a withdrawn right from an open page within a minute', async () => {
  await expect.poll(leaverHears, { timeout: Math.max(1000, withdrawnAt + 60_000 - Date.now()) }).toContain('rights');
  const { api } = probedeck.as('leaver');
  expect((await api('status')).body).toMatchObject({ namespaces: [], forbidden: expect.any(String) });
  expect(await api(`containers/${ids.db}`)).toMatchObject(refusal(404, 'not-found'));
});
