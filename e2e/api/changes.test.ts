import { delimiter, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { runProgram } from '../../lab/run-program';
import { app, HTTP_PROBE } from '../support/manifests';
import { startApiProxy } from './api-proxy';
import {
  cronJob,
  idle,
  kubeconfigFlags,
  RAISE_TIMEOUT,
  refusal,
  startProbedeck,
  useNamespace,
  useProbedeck,
  WITH_SIDECAR,
} from './fixtures';
import { lab } from './shared-lab';

const namespace = useNamespace('changes');
const probedeck = useProbedeck(['-n', namespace.name]);

const DEFAULTS = { timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3 };
const LIVENESS = { ...DEFAULTS, ...HTTP_PROBE, httpGet: { ...HTTP_PROBE.httpGet, scheme: 'HTTP' } };

async function create(manifest, name = 'app') {
  await namespace.apply(manifest);
  return probedeck.container(namespace.name, manifest.metadata.name, { name });
}

const change = ({ id }, probes = RAISE_TIMEOUT, rest = {}) =>
  probedeck.api('changes', { containerId: id, probes, ...rest });
const undo = ({ body }) => probedeck.api(`changes/${body.id}/undo`, {});
const changesOf = async ({ id }) => (await probedeck.api(`changes?containerId=${id}`)).body.changes;
const specOf = async ({ workload }) => (await namespace.read(`${workload.kind}/${workload.name}`)).spec;
const livenessOf = async (container) => (await specOf(container)).template.spec.containers[0].livenessProbe;

function editByHand(name, fields) {
  return namespace.patch(`deployment/${name}`, {
    spec: { template: { spec: { containers: [{ name: 'app', ...fields }] } } },
  });
}

describe('a change', () => {
  it('reaches a probe whose text the API server spells with escapes', async () => {
    const command = ['sh', '-c', 'a <in && b >out # é \u2028 \t "\\'];
    const container = await create(idle('escapes', { containers: [app({ livenessProbe: { exec: { command } } })] }));
    expect((await undo(await change(container))).body.state).toBe('undone');
    expect((await livenessOf(container)).exec.command).toEqual(command);
  });

  it.each([
    ['sets', RAISE_TIMEOUT, { livenessProbe: { ...LIVENESS, timeoutSeconds: 5 } }],
    [
      'adds',
      { startup: { grpc: { port: 9000 } } },
      { startupProbe: { ...DEFAULTS, grpc: { port: 9000, service: '' } } },
    ],
    ['removes', { liveness: null }, { livenessProbe: undefined }],
    [
      'switches',
      { liveness: { httpGet: null, tcpSocket: { port: 8080 } } },
      { livenessProbe: { ...LIVENESS, httpGet: undefined, tcpSocket: { port: 8080 } } },
    ],
  ])('%s a probe and touches nothing else, and its undo restores all', async (name, probes, expected) => {
    const containers = [
      app({ name: 'first', ports: [], livenessProbe: HTTP_PROBE }),
      app({ env: { MODE: 'fast' }, livenessProbe: HTTP_PROBE, readinessProbe: HTTP_PROBE }),
    ];
    const container = await create(idle(name, { containers, podSpec: WITH_SIDECAR }));
    const before = await specOf(container);
    const wanted = structuredClone(before);
    Object.assign(wanted.template.spec.containers[1], expected);

    const made = await change(container, probes);
    expect(made).toMatchObject({ status: 200, body: { target: { kind: 'Deployment', name }, actor: 'admin' } });
    expect(await specOf(container)).toEqual(wanted);
    expect(await undo(made)).toMatchObject({ status: 200, body: { state: 'undone' } });
    expect(await specOf(container)).toEqual(before);
  });

  it('changes and records nothing in a dry run', async () => {
    const container = await create(idle('dry'));
    const { body } = await change(container, RAISE_TIMEOUT, { dryRun: true });
    expect(body).toMatchObject({ state: 'previewed', steps: [{ after: RAISE_TIMEOUT }] });
    expect(await livenessOf(container)).toEqual(LIVENESS);
    expect(await changesOf(container)).toEqual([]);
  });

  it('is recorded, like its undo, as a Kubernetes Event on the target', async () => {
    const made = await change(await create(idle('announced')));
    await undo(made);
    const { uid } = (await namespace.read('deployment/announced')).metadata;
    const { items } = await namespace.read('events', '--field-selector', `involvedObject.uid=${uid},source=probedeck`);
    expect(Object.fromEntries(items.map(({ reason, message }) => [reason, message]))).toEqual({
      ProbeChanged: expect.stringContaining(made.body.id),
      ProbeChangeUndone: expect.stringContaining('admin'),
    });
  });

  it('is refused by a server started with --read-only', async () => {
    const container = await create(idle('guarded'));
    const made = await change(container);
    const readOnly = await startProbedeck(['--kubeconfig', lab.kubeconfig(), '--read-only'], {
      env: { HOME: probedeck.home },
    });
    const request = { containerId: container.id, probes: { liveness: null }, confirm: true };
    expect(await readOnly.api('changes', request)).toMatchObject(refusal(403, 'read-only'));
    expect(await readOnly.api(`changes/${made.body.id}/undo`, {})).toMatchObject(refusal(403, 'read-only'));
    expect(await livenessOf(container)).toMatchObject(RAISE_TIMEOUT.liveness);
  });
});

describe("a preview's kubectl command", () => {
  const withHeaders = (...httpHeaders) => ({ httpGet: { ...HTTP_PROBE.httpGet, httpHeaders } });
  const signed = (name, value) =>
    idle(name, { containers: [app({ livenessProbe: withHeaders({ name: 'Authorization', value }) })] });
  const addHeader = {
    liveness: withHeaders({ name: 'Authorization', value: '[masked:liveness-1]' }, { name: 'Accept', value: '*/*' }),
  };

  function runInShell(command, env = {}) {
    const PATH = [join(lab.dir, 'bin'), process.env.PATH].join(delimiter);
    return runProgram('sh', ['-c', command], { env: { PATH, HOME: probedeck.home, ...env } });
  }

  it.each([
    [
      'a switch of handler',
      idle('shell'),
      'app',
      { liveness: { httpGet: null, exec: { command: ['sh', `'$x' "é"`] } } },
    ],
    ['an added and a removed probe', idle('swap'), 'app', { liveness: null, readiness: HTTP_PROBE }],
    ['a sidecar', idle('meshed', { podSpec: WITH_SIDECAR }), 'proxy', RAISE_TIMEOUT],
    ['a CronJob', cronJob('nightly'), 'app', RAISE_TIMEOUT],
    ['a masked header', signed('signed', 'Bearer s3cr3t-t0ken'), 'app', addHeader, 'Bearer s3cr3t-t0ken'],
  ])('gives the same object as the change, for %s', async (_, manifest, name, probes, secret?) => {
    const container = await create(manifest, name);
    const { body } = await change(container, probes, { dryRun: true });
    const made = await change(container, probes);
    const byProbedeck = await specOf(container);
    await undo(made);
    expect(await specOf(container)).not.toEqual(byProbedeck);

    await runInShell(body.steps[0].command, { MASKED_LIVENESS_1: secret });
    expect(await specOf(container)).toEqual(byProbedeck);
  });

  it('does not run until the masked value is supplied', async () => {
    const { body } = await change(await create(signed('unsigned', 'Bearer s3cr3t')), addHeader, { dryRun: true });
    await expect(runInShell(body.steps[0].command)).rejects.toThrow('MASKED_LIVENESS_1');
  });
});

describe('concurrent edits', () => {
  it("are a conflict when someone else's changed the probe that was shown", async () => {
    const container = await create(idle('contested'));
    await editByHand('contested', { livenessProbe: { periodSeconds: 7 } });
    const reply = await change(container, RAISE_TIMEOUT, { baseRevision: container.revision });
    expect(reply).toMatchObject(refusal(409, 'conflict'));
    expect(await livenessOf(container)).toEqual({ ...LIVENESS, periodSeconds: 7 });
  });

  it('are no conflict when they only scaled the workload and churned its status', async () => {
    const container = await create(idle('scaled', { podSpec: { nodeSelector: { no: 'node' } } }));
    await namespace.kubectl('scale', 'deployment/scaled', '--replicas=2');
    await expect.poll(async () => (await namespace.read('deployment/scaled')).status.replicas).toBe(2);
    expect(await change(container, RAISE_TIMEOUT, { baseRevision: container.revision })).toMatchObject({ status: 200 });
    expect((await specOf(container)).replicas).toBe(2);
  });

  it('are a conflict when one lands between the read and the patch', async () => {
    await create(idle('raced'));
    const proxy = await startApiProxy(async ({ method, query }) => {
      if (method === 'PATCH' && !query.has('dryRun'))
        await editByHand('raced', { livenessProbe: { periodSeconds: 7 } });
    });
    const slow = await startProbedeck([...kubeconfigFlags({ cluster: proxy.cluster }), '-n', namespace.name]);
    const container = await slow.container(namespace.name, 'raced');

    const reply = await slow.api('changes', { containerId: container.id, probes: RAISE_TIMEOUT });
    expect(reply).toMatchObject(refusal(409, 'conflict'));
    expect(await livenessOf(container)).toEqual({ ...LIVENESS, periodSeconds: 7 });
    expect((await slow.api('changes')).body.changes).toMatchObject([{ state: 'failed' }]);
  });

  it('make one change of two that share a key, and refuse that key for another', async () => {
    const container = await create(idle('clicked-twice'));
    const click = (probes?) => change(container, probes, { idempotencyKey: 'k', baseRevision: container.revision });
    const [first, second] = await Promise.all([click(), click()]);
    expect(second).toMatchObject({ status: 200, body: { id: first.body.id } });
    expect(await click({ liveness: null })).toMatchObject(refusal(409, 'key-reused'));
    expect(await changesOf(container)).toHaveLength(1);
  });

  it('make one change of two that have no key', async () => {
    const container = await create(idle('posted-twice'));
    const replies = await Promise.all([change(container), change(container)]);
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 422]);
    expect(await changesOf(container)).toHaveLength(1);
  });
});

describe('an undo', () => {
  it('refuses an object that was recreated, even with the same probe', async () => {
    const container = await create(idle('reborn'));
    const made = await change(container);
    await namespace.kubectl('delete', 'deployment/reborn');
    await namespace.apply(idle('reborn', { containers: [app({ livenessProbe: made.body.steps[0].after.liveness })] }));
    expect(await undo(made)).toMatchObject(refusal(409, 'recreated'));
    expect(await livenessOf(container)).toMatchObject(RAISE_TIMEOUT.liveness);
  });

  it('refuses a probe that was edited since', async () => {
    const container = await create(idle('edited'));
    const made = await change(container);
    await editByHand('edited', { livenessProbe: { periodSeconds: 7 } });
    expect(await undo(made)).toMatchObject(refusal(409, 'conflict'));
    expect(await livenessOf(container)).toMatchObject({ timeoutSeconds: 5, periodSeconds: 7 });
  });

  it('keeps what else was edited since', async () => {
    const container = await create(idle('upgraded'));
    const made = await change(container);
    await editByHand('upgraded', { image: 'lab.invalid/app:2' });
    await undo(made);
    const [{ image, livenessProbe }] = (await specOf(container)).template.spec.containers;
    expect({ image, livenessProbe }).toEqual({ image: 'lab.invalid/app:2', livenessProbe: LIVENESS });
  });

  it('works after the server was killed', async () => {
    const container = await create(idle('survivor'));
    const made = await change(container, { liveness: null });
    await probedeck.halt('SIGKILL');
    await probedeck.launch(['--kubeconfig', lab.kubeconfig(), '-n', namespace.name]);
    expect(await undo(made)).toMatchObject({ status: 200, body: { id: made.body.id, state: 'undone' } });
    expect(await livenessOf(container)).toEqual(LIVENESS);
  });
});
