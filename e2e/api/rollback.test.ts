import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { runProgram } from '../../lab/run-program';
import { app, HTTP_PROBE, workload } from '../support/manifests';
import { grant } from '../support/people';
import { Probedeck } from '../support/probedeck';
import { BEHIND_PROXY } from '../support/proxy-sign-in';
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
import { patchOf, startGate } from './gate';
import { lab } from './shared-lab';

/** In every env value, and in a command's password. Nothing about the word says that it is a secret. */
const PRIVATE = 'marmalade';
const KINDS = ['Deployment', 'StatefulSet', 'DaemonSet'];
const NO_NODE = { nodeSelector: { no: 'node' } };

const namespace = useNamespace('rollback', [grant('viewer', 'view', 'viewer'), grant('editor', 'edit', 'editor')]);
const probedeck = useProbedeck(['-n', namespace.name]);

/** Each release differs from the others in every kind of field. Its pods never start. */
function release(kind, name, number, spec = {}) {
  const container = app({
    image: `lab.invalid/app:${number}`,
    command: ['serve', `--password=${PRIVATE}${number}`],
    env: { FLAVOUR: `${PRIVATE}-${number}`, [`ONLY_IN_${number}`]: PRIVATE },
    resources: { limits: { memory: `${number}00Mi` } },
    livenessProbe: { ...HTTP_PROBE, periodSeconds: number },
  });
  const annotations = {
    'kubernetes.io/change-cause': `set env FLAVOUR=${PRIVATE}-${number}`,
    [`only-in-${number}`]: 'yes',
  };
  const podSpec = { ...NO_NODE, volumes: [{ name: `cache-${number}`, emptyDir: {} }] };
  return workload(kind, name, { containers: [container], metadata: { annotations }, podSpec, spec });
}

/** Resolves once its controller has recorded its present template as a revision. */
function settled(kind, name) {
  return eventually(async () => {
    const object = await namespace.read(kind, name);
    expect(object.status.observedGeneration).toBe(object.metadata.generation);
    return object;
  });
}

async function deploy(kind, names, releases = 2, spec = {}) {
  for (let number = 1; number <= releases; number++) {
    await namespace.apply(...names.map((name) => release(kind, name, number, spec)));
    await Promise.all(names.map((name) => settled(kind, name)));
  }
}

/** All that a rollback may touch, with the workload's own name left out. */
async function stateOf(kind, name, ...ignored) {
  const { metadata, spec } = await settled(kind, name);
  const annotations = Object.entries(metadata.annotations).filter(([key]) => !ignored.some((end) => key.endsWith(end)));
  return JSON.parse(JSON.stringify({ annotations: Object.fromEntries(annotations), spec }).replaceAll(name, 'NAME'));
}

/** Resolves once the server has the workload's revisions, and so accepts the request in a dry run. */
function requestFor(name, revision, server = probedeck) {
  return eventually(async () => {
    const request = { containerId: (await server.container(namespace.name, name)).id, rollback: { revision } };
    expect(await server.api('changes', { ...request, dryRun: true })).toMatchObject({ status: 200 });
    return request;
  });
}

async function rollBack(name, revision = 1) {
  const { status, body } = await probedeck.api('changes', { ...(await requestFor(name, revision)), confirm: true });
  expect(status).toBe(200);
  return body;
}

const undo = ({ id }, server = probedeck) => server.api(`changes/${id}/undo`, { confirm: true });
const reaches = ({ id }, state, server = probedeck) =>
  eventually(async () => {
    const { body } = await server.api(`changes/${id}`);
    expect(body.state).toBe(state);
    return body;
  });
const imageOf = async (name) => (await namespace.read('deployment', name)).spec.template.spec.containers[0].image;

describe.concurrent('a rollback', () => {
  it.each(KINDS)('of a %s equals that of kubectl, and is undone exactly', async (kind) => {
    const [ours, theirs] = ['ours', 'theirs'].map((who) => `${who}-${kind.toLowerCase()}`);
    await deploy(kind, [ours, theirs], 3);
    const counters = ['/revision', '.generation'];
    const before = await stateOf(kind, ours, ...counters);

    const change = await rollBack(ours);
    await namespace.kubectl('rollout', 'undo', `${kind}/${theirs}`, '--to-revision=1');
    const after = await stateOf(kind, ours);
    expect(after.spec.template.spec.containers[0].image).toBe('lab.invalid/app:1');
    expect(after).toEqual(await stateOf(kind, theirs));

    expect((await undo(change)).body.state).toBe('undone');
    expect(await stateOf(kind, ours, ...counters)).toEqual(before);

    // The revision has another number by now.
    await runProgram('sh', ['-c', change.steps[0].command], {
      env: { PATH: `${lab.dir}/bin:/usr/bin:/bin`, HOME: lab.dir },
    });
    expect((await stateOf(kind, ours)).spec).toEqual(after.spec);
  });

  it('always asks first, shows what changes, and is made once however often it is sent', async () => {
    await deploy('Deployment', ['asked']);
    const request = { ...(await requestFor('asked', 1)), idempotencyKey: 'once' };
    const { status, body } = await probedeck.api('changes', request);
    expect([status, body.error.risks]).toEqual([
      428,
      [{ code: 'rollback', message: expect.stringMatching(/migration.*ConfigMap/) }],
    ]);
    expect(await imageOf('asked')).toBe('lab.invalid/app:2');

    const made = (await probedeck.api('changes', { ...request, confirm: true })).body;
    const { differences, ...revisions } = made.steps[0].rollback;
    expect(revisions).toEqual({ from: 2, to: 1 });
    expect(differences.map(({ field, change }) => `${field} ${change}`).sort()).toEqual([
      'Deployment annotation kubernetes.io/change-cause changed',
      'Deployment annotation only-in-1 added',
      'Deployment annotation only-in-2 removed',
      'command changed',
      'env variable FLAVOUR changed',
      'env variable ONLY_IN_1 added',
      'env variable ONLY_IN_2 removed',
      'image changed',
      'livenessProbe changed',
      'resources changed',
      'volume cache-1 added',
      'volume cache-2 removed',
    ]);
    await settled('Deployment', 'asked');
    expect((await probedeck.api('changes', { ...request, confirm: true })).body.id).toBe(made.id);
    expect(await probedeck.api(`changes/${made.id}/undo`, {})).toMatchObject(refusal(428, 'confirmation-required'));
  });

  it('masks an env value in the probes of its summary, and not in its images', async () => {
    // Not PRIVATE, since a probe's own path is stored, and another test looks for that word in the database.
    const tenant = 'quince';
    for (const number of [1, 2]) {
      const env = { TENANT: `${tenant}-${number}`, RELEASE: `1.${number}.0` };
      const livenessProbe = { httpGet: { port: 8080, path: `/v${number}/${env.TENANT}` } };
      await namespace.apply(
        idle('tenants', { containers: [app({ image: `app:${env.RELEASE}`, env, livenessProbe })] }),
      );
      await settled('Deployment', 'tenants');
    }
    const change = await rollBack('tenants');
    expect(change.summary).toMatch(/: image app:1.2.0 → app:1.1.0, liveness GET \/v2\/\[masked\]/);
    expect(JSON.stringify(change)).not.toContain(tenant);
  });

  it.each(['Deployment', 'StatefulSet'])(
    'of a %s is offered by a server that never saw its healthy pods',
    async (kind) => {
      const name = `late-${kind.toLowerCase()}`;
      const spec = kind === 'Deployment' ? { strategy: { type: 'Recreate' } } : {};
      const releaseWith = (fields) => namespace.apply(workload(kind, name, { containers: [app(fields)], spec }));
      const pods = async () => (await namespace.read('pods', '-l', `app=${name}`)).items;
      await releaseWith({});
      await eventually(async () => {
        const ready = (await pods())[0].status.conditions.find(
          ({ type, status }) => type === 'Ready' && status === 'True',
        );
        expect(Date.now() - Date.parse(ready.lastTransitionTime)).toBeGreaterThan(32_000);
      });
      await releaseWith({ command: ['false'] });
      await eventually(async () =>
        expect(await pods()).toMatchObject([{ spec: { containers: [{ command: ['false'] }] } }]),
      );

      const late = await Probedeck.start(['--kubeconfig', lab.kubeconfig(), '-n', namespace.name]);
      const { verdict } = await late
        .container(namespace.name, name, { until: ({ verdict }) => verdict?.cause === 'crash' })
        .finally(() => late.stop());
      expect(verdict.actions).toMatchObject([
        { label: 'Roll back to revision 1', reasoning: expect.stringContaining('Their events') },
      ]);
    },
  );

  it('is refused for a revision that is not there or is the present one, while paused, and under an operator', async () => {
    await deploy('Deployment', ['refused']);
    const request = { ...(await requestFor('refused', 1)), confirm: true };
    const send = (more = {}) => probedeck.api('changes', { ...request, ...more });
    expect(await send({ rollback: { revision: 9 } })).toMatchObject(refusal(404, 'not-found'));
    expect(await send({ rollback: { revision: 2 } })).toMatchObject(refusal(422, 'no-change'));
    expect(await send({ rollback: { revision: 0 } })).toMatchObject(refusal(400, 'bad-request'));
    expect(await send({ probes: RAISE_TIMEOUT })).toMatchObject(refusal(400, 'bad-request'));
    // The container's own revision covers only its probes.
    for (const baseRevision of ['an-older-one', (await probedeck.container(namespace.name, 'refused')).revision])
      expect(await send({ baseRevision })).toMatchObject(refusal(409, 'conflict'));

    await namespace.kubectl('rollout', 'pause', 'deployment/refused');
    expect((await send()).body.error).toMatchObject({ code: 'locked', message: expect.stringContaining('paused') });
    const owner = { apiVersion: 'example.com/v1', kind: 'Shop', name: 'main', uid: 'none', controller: true };
    await namespace.patch('deployment/refused', { metadata: { ownerReferences: [owner] } });
    await eventually(async () => expect((await send()).body.error.message).toContain('Shop main owns'));
    expect(await imageOf('refused')).toBe('lab.invalid/app:2');
  });

  it('is not undone over a later edit, nor once the replaced revision is gone', async () => {
    await deploy('Deployment', ['edited', 'pruned'], 2, { replicas: 0 });
    const [edited, pruned] = await Promise.all(['edited', 'pruned'].map((name) => rollBack(name)));
    await namespace.kubectl('set', 'env', 'deployment/edited', 'LATER=yes');
    expect(await undo(edited)).toMatchObject(refusal(409, 'conflict'));

    await namespace.patch('deployment/pruned', { spec: { revisionHistoryLimit: 0 } });
    await eventually(async () =>
      expect((await namespace.read('replicasets', '-l', 'app=pruned')).items).toHaveLength(1),
    );
    expect((await undo(pruned)).body.error).toMatchObject({
      code: 'not-undoable',
      message: expect.stringContaining('ReplicaSet pruned-'),
    });
  });

  it('supersedes a probe change that it takes back, and is reverted when the release is deployed again', async () => {
    await deploy('Deployment', ['redeployed'], 2, { replicas: 0 });
    const { containerId } = await requestFor('redeployed', 1);
    const tuned = (await probedeck.api('changes', { containerId, probes: RAISE_TIMEOUT, confirm: true })).body;
    await reaches(tuned, 'settled');
    const replaced = (await settled('Deployment', 'redeployed')).spec.template;
    const change = await rollBack('redeployed');
    expect((await reaches(tuned, 'superseded')).detail).toBe('Deployment redeployed was rolled back to revision 1.');
    await reaches(change, 'settled');

    const patch = JSON.stringify([{ op: 'replace', path: '/spec/template', value: replaced }]);
    await namespace.kubectl('patch', 'deployment/redeployed', '--type=json', '--field-manager=pipeline', '-p', patch);
    expect((await reaches(change, 'reverted')).reverted.by).toBe('pipeline');
  });

  it('is offered past a second bad release, and frees a StatefulSet that is stuck', async () => {
    const stuck = (fields) =>
      workload('StatefulSet', 'stuck', { containers: [app({ readinessProbe: HTTP_PROBE, ...fields })] });
    const until = (condition) => probedeck.container(namespace.name, 'stuck', { until: condition });
    await namespace.apply(stuck({}));
    const { id } = await until(({ pods }) => pods.ready);
    await eventually(async () => expect((await probedeck.api(`containers/${id}/history`)).body.starts).toHaveLength(1));
    await namespace.apply(stuck({ command: ['false'] }));
    await until(({ verdict }) => verdict?.actions.length);
    await namespace.apply(stuck({ command: ['sh', '-c', 'exit 3'] }));
    await settled('StatefulSet', 'stuck');
    await namespace.kubectl('delete', 'pod', 'stuck-0', '--wait=false');
    const { verdict } = await until(
      ({ verdict, lastTermination }) => lastTermination?.exitCode === 3 && verdict?.actions.length,
    );
    expect(verdict.actions).toMatchObject([{ kind: 'rollback', label: 'Roll back to revision 1' }]);

    const change = (await probedeck.api('changes', { ...verdict.actions[0].request, confirm: true })).body;
    const { unblock } = await reaches(change, 'stalled');
    await probedeck.api(`changes/${change.id}/unblock`, { key: unblock.key, confirm: true });
    expect((await reaches(change, 'watching')).detail).toContain('Every pod has the restored template');
  });
});

describe('a rollback', () => {
  it('does not overwrite an edit that comes between its dry run and its patch, and survives a kill of the server', async () => {
    const gate = await startGate();
    const flags = [...kubeconfigFlags({ cluster: gate.cluster }), '-n', namespace.name];
    const [server] = await Promise.all([
      startProbedeck(flags),
      deploy('Deployment', ['raced', 'killed'], 2, { replicas: 0 }),
    ]);
    const send = async (name) => server.api('changes', { ...(await requestFor(name, 1, server)), confirm: true });

    const racing = gate.hold(patchOf('raced'));
    const raced = send('raced');
    const patch = await racing;
    await namespace.kubectl('set', 'env', 'deployment/raced', 'LATER=yes');
    await patch.pass();
    expect(await raced).toMatchObject(refusal(409, 'conflict'));
    expect(await imageOf('raced')).toBe('lab.invalid/app:2');

    const killing = gate.hold(patchOf('killed'));
    send('killed').catch(() => {});
    await (await killing).deliver();
    await server.halt('SIGKILL');
    await server.launch(flags);
    const [change] = (await server.api('changes')).body.changes;
    await reaches(change, 'settled', server);
    expect(await imageOf('killed')).toBe('lab.invalid/app:1');
    expect((await undo(change, server)).body.state).toBe('undone');
    expect(await imageOf('killed')).toBe('lab.invalid/app:2');
  });

  it('is refused to a viewer and by a read-only server, and made with the permissions of an editor', async () => {
    const flags = ['--kubeconfig', lab.kubeconfig(), '-n', namespace.name];
    const [team, readOnly] = await Promise.all([
      startProbedeck(flags, BEHIND_PROXY),
      startProbedeck([...flags, '--read-only']),
      deploy('DaemonSet', ['guarded']),
    ]);
    const request = { ...(await requestFor('guarded', 1)), confirm: true };
    const [viewer, editor] = [team.as('viewer'), team.as('editor')];
    expect(await readOnly.api('changes', request)).toMatchObject(refusal(403, 'read-only'));
    await eventually(async () => expect((await editor.api('changes', { ...request, dryRun: true })).status).toBe(200));
    expect((await viewer.api(`containers/${request.containerId}/access?action=rollback`)).body.allowed).toBe(false);
    expect(await viewer.api('changes', request)).toMatchObject(refusal(403, 'forbidden'));

    const made = await editor.api('changes', request);
    expect(made.status).toBe(200);
    expect(await viewer.api(`changes/${made.body.id}/undo`, { confirm: true })).toMatchObject(
      refusal(403, 'forbidden'),
    );
  });

  it('puts no env value or password in a response, an export, an Event, the log or the database', async () => {
    await deploy('Deployment', ['private']);
    const request = await requestFor('private', 1);
    const said = [
      await probedeck.api('changes', request),
      await probedeck.api('changes', { ...request, dryRun: true }),
    ];
    const change = await rollBack('private');
    const exported = await probedeck.api(`changes/${change.id}/export`);
    expect(exported.body).toMatchObject({
      files: [],
      notes: expect.arrayContaining([
        expect.stringContaining('In Git, revert'),
        'Set image of container app to lab.invalid/app:1.',
        'Give env variable FLAVOUR of container app its earlier value.',
      ]),
    });
    said.push(exported, await probedeck.api(`changes/${change.id}/undo`, { dryRun: true }), await undo(change));
    const own = `containers/${request.containerId}`;
    for (const path of ['changes', `changes/${change.id}/logs`, 'triage', 'incidents', own, `${own}/history`])
      said.push(await probedeck.api(path));
    const events = (await namespace.read('events', '--field-selector=source=probedeck')).items;
    expect(events.map(({ reason }) => reason)).toEqual(expect.arrayContaining(['RolledBack', 'RollbackUndone']));
    expect(JSON.stringify([said, change, events, probedeck.output])).not.toContain(PRIVATE);

    const files = readdirSync(probedeck.home, { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1')).join();
    expect([stored.includes('env variable FLAVOUR'), stored.includes(PRIVATE)]).toEqual([true, false]);
  });
});
