import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { inContext } from '../../lib/model/api/context';
import { Lab } from '../../lab/lab';
import { deadContext, kubeconfigOf, labContext } from '../support/contexts';
import { apply, read, readerRole } from '../support/manifests';
import { Probedeck } from '../support/probedeck';
import { BEHIND_PROXY } from '../support/proxy-sign-in';
import { eventually, idle, probed, RAISE_TIMEOUT, refusal, useNamespace } from './fixtures';
import { lab } from './shared-lab';

// It has no controllers, so a change to a workload that wants a pod rolls out for ever.
const second = new Lab(Number(process.env.PROBEDECK_TEST_SECOND_LAB_PORT ?? lab.port + 100));
const PROD = 'arn:aws:eks:eu/prod & co';
const namespace = useNamespace('clusters', [
  idle('web'),
  probed('StatefulSet', 'db', { spec: { updateStrategy: { type: 'OnDelete' } } }),
]);
const probedeck = new Probedeck();
const kubeconfig = join(probedeck.home, 'kubeconfig');
const FLAGS = ['--kubeconfig', kubeconfig, '-n', namespace.name, '--label', 'Home'];
const MARKS = {
  [PROD]: { protected: true, readOnly: false },
  careful: { protected: true, namespaces: [namespace.name] },
  home: { protected: false },
  viewer: { readOnly: true, namespaces: [namespace.name] },
};

const call = (context, path, body) => probedeck.api(inContext(path, context), body);
const timeoutIn = async (where, name) =>
  (await read(where, namespace.name, `deploy/${name}`)).spec.template.spec.containers[0].livenessProbe.timeoutSeconds;
const connected = async () =>
  (await call(null, 'contexts')).body.contexts.filter((each) => each.connected).map(({ name }) => name);
const idOf = (context, q) =>
  eventually(async () => {
    const { body } = await call(context, `containers?namespace=${namespace.name}&q=${q}`);
    expect(body).toMatchObject({ synced: true, total: 1 });
    return body.containers[0].id;
  });

async function confirmed(context, path, body = {}) {
  const refused = await call(context, path, body);
  expect(refused).toMatchObject(refusal(428, 'confirmation-required'));
  expect(refused.body.error.risks).toContainEqual({
    code: 'protected',
    message: `The context "${context}" is protected.`,
  });
  const reply = await call(context, path, { ...body, confirm: true });
  expect(reply).toMatchObject({ status: 200 });
  return reply.body;
}

beforeAll(async () => {
  await second.up({ bare: true });
  await apply(second, namespace.name, [
    ...['web', 'bulk'].map((name) => probed('Deployment', name)),
    ...readerRole('viewer'),
    ...readerRole('probedeck:ada'),
  ]);
  await apply(second, 'elsewhere', [idle('far')]);
  const hang = { apiVersion: 'client.authentication.k8s.io/v1', command: 'sleep', args: ['600'] };
  const contexts = {
    home: labContext(lab),
    [PROD]: labContext(second),
    viewer: labContext(second, 'viewer'),
    careful: labContext(lab),
    dead: await deadContext(),
    hanging: { ...labContext(lab), user: { exec: hang } },
    broken: { cluster: {}, user: {} },
  };
  writeFileSync(kubeconfig, kubeconfigOf(contexts));
  await probedeck.launch([...FLAGS, '--prometheus', contexts.dead.cluster.server], { config: { contexts: MARKS } });
});

afterAll(() => Promise.all([probedeck.stop(), second.down()]));

it('connects on first use, and waits for no context that is broken, dead or logging in', async () => {
  expect(await connected()).toEqual(['home']);
  expect(await call('nowhere', 'status')).toMatchObject(refusal(404, 'unknown-context'));
  expect((await call('broken', 'status')).body.error.message).toContain('"broken" has no valid server address');
  expect((await call('hanging', 'status')).body.source).toMatchObject({ name: 'hanging', state: 'connecting' });
  await eventually(async () => expect((await call('dead', 'status')).body.source.problem).toContain('"dead"'));
  await idOf(PROD, 'web');
  expect(await connected()).toEqual(['home', PROD, 'dead', 'hanging']);
});

it('keeps -n, --label and --prometheus to the home context', async () => {
  const [home, prod] = await Promise.all([null, PROD].map(async (context) => (await call(context, 'status')).body));
  expect(home).toMatchObject({ label: 'Home', namespaces: [namespace.name], metrics: {}, protected: null });
  expect(prod).toMatchObject({ label: null, namespaces: [namespace.name, 'elsewhere'], metrics: null });
});

it('writes to the cluster that is named, and keeps the changes of two apart', async () => {
  const edit = { containerId: await idOf(PROD, 'web'), probes: RAISE_TIMEOUT };
  expect(await call('home', 'changes', edit)).toMatchObject(refusal(404, 'not-found'));
  expect(await call(PROD, 'changes', { ...edit, dryRun: true })).toMatchObject({ status: 200 });
  const { id } = await confirmed(PROD, 'changes', edit);
  expect([await timeoutIn(lab, 'web'), await timeoutIn(second, 'web')]).toEqual([3, 5]);

  expect((await call('home', 'changes')).body.changes).toEqual([]);
  for (const context of ['home', 'dead']) {
    expect((await call(context, `changes/${id}`)).body).toMatchObject({ id });
    expect((await call(context, `changes/${id}/undo`)).body).toMatchObject({ allowed: false });
    expect(await call(context, `changes/${id}/export`)).toMatchObject(refusal(409, 'other-cluster'));
  }
  expect(await call('home', `changes/${id}/undo`, {})).toMatchObject(refusal(409, 'other-cluster'));

  await idOf('viewer', 'web');
  expect((await call('viewer', 'changes')).body.changes).toMatchObject([{ id }]);
  expect(await call('viewer', `changes/${id}/undo`, { confirm: true })).toMatchObject(refusal(403, 'read-only'));
  await confirmed(PROD, `changes/${id}/undo`);
  expect(await timeoutIn(second, 'web')).toBe(3);
});

it('asks once for a batch in a protected context, and not to stop it', async () => {
  const action = { type: 'set', probes: RAISE_TIMEOUT };
  const { id } = await confirmed(PROD, 'batches', { containerIds: [await idOf(PROD, 'bulk')], action });
  await eventually(async () => expect(await timeoutIn(second, 'bulk')).toBe(5));
  expect(await call('home', `batches/${id}`)).toMatchObject(refusal(409, 'other-cluster'));
  expect((await call(PROD, `batches/${id}/stop`, {})).body.state).toBe('stopped');
  await confirmed(PROD, `batches/${id}/resume`);
  await confirmed(PROD, `batches/${id}/undo`);
  await eventually(async () => expect(await timeoutIn(second, 'bulk')).toBe(3));
});

it('takes up an unfinished change after a restart, in the context that made it', async () => {
  await probedeck.container(namespace.name, 'db', { until: ({ pods }) => pods.ready === 1 });
  const { id } = await confirmed('careful', 'changes', {
    containerId: await idOf('careful', 'db'),
    probes: RAISE_TIMEOUT,
  });
  await probedeck.halt();
  await probedeck.launch(FLAGS, { config: { contexts: MARKS } });
  expect(await connected()).toEqual(['home', PROD, 'careful']);

  await idOf('careful', 'db');
  await eventually(async () => expect((await call('careful', `changes/${id}`)).body.state).toBe('stalled'));
  await confirmed('careful', `changes/${id}/unblock`);
});

it('offers those who sign in the listed contexts, each by its own rights, although the home one is dead', async () => {
  await probedeck.halt();
  const config = { ...BEHIND_PROXY.config, contexts: { [PROD]: {}, home: {} } };
  await probedeck.launch(['--kubeconfig', kubeconfig, '--context', 'dead'], {
    ...BEHIND_PROXY,
    config,
    unsynced: true,
  });
  const ada = probedeck.as('ada');
  expect((await ada.api('contexts')).body.contexts.map(({ name }) => name)).toEqual(['dead', PROD, 'home']);
  expect(await ada.api('status?context=viewer')).toMatchObject(refusal(404, 'unknown-context'));
  for (const [context, namespaces] of [
    [PROD, [namespace.name]],
    ['home', []],
  ]) {
    await eventually(async () =>
      expect((await ada.api(inContext('status', context))).body).toMatchObject({
        source: { synced: true },
        namespaces,
      }),
    );
  }
});
