import { describe, expect, it } from 'vitest';
import { onTestFinished } from '../../scripts/test-cleanup';
import { app, HTTP_PROBE, readerRole, workload } from '../support/manifests';
import { Probedeck } from '../support/probedeck';
import {
  eventually,
  idle,
  job,
  kubeconfigFlags,
  refusal,
  single,
  startProbedeck,
  useNamespace,
  useProbedeck,
  WITH_SIDECAR,
} from './fixtures';
import { lab, tokenOf } from './shared-lab';

const PATIENT = { ...HTTP_PROBE, initialDelaySeconds: 8, timeoutSeconds: 6 };
const TIGHTEN = { type: 'set', probes: { liveness: { timeoutSeconds: 2 } } };
const NAMES = ['a-first', 'b-fine', 'c-slow', 'd-later', 'e-later'];

const fleet = useNamespace('batch-fleet', [
  workload('Deployment', 'a-first', {
    containers: [
      app({ livenessProbe: PATIENT }),
      app({ name: 'second', env: { PORT: '9090' }, livenessProbe: PATIENT }),
    ],
  }),
  single('c-slow', { livenessProbe: PATIENT, env: { DELAY_MS: '3000' } }),
  ...['b-fine', 'd-later', 'e-later'].map((name) => single(name, { livenessProbe: PATIENT })),
]);

const service = (name) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name },
  spec: { selector: { app: name }, ports: [{ port: 80, targetPort: 'http' }] },
});
const quiet = useNamespace('batch-quiet', [
  idle('served', { podSpec: WITH_SIDECAR }),
  service('served'),
  idle('bare', { containers: [app()] }),
  job('once'),
  ...['edited', 'kept', 'plain'].map((name) => idle(`set-${name}`)),
  idle('audited'),
  idle('silenced', { metadata: { annotations: { 'probedeck.io/silence.no-readiness': 'It drains itself.' } } }),
  service('silenced'),
  ...readerRole('viewer'),
]);
const probedeck = useProbedeck(['-n', quiet.name]);

const statesOf = ({ items }) => Object.fromEntries(items.map(({ target, state }) => [target.name, state]));
const podSpec = async (namespace, name) => (await namespace.read(`deploy/${name}`)).spec.template.spec;

async function idsOf(server, query) {
  return (await server.api(`containers?${query}`)).body.containers.map(({ id }) => id);
}

function until(server, id, state) {
  return eventually(async () => {
    const { body } = await server.api(`batches/${id}`);
    expect(body.state).toBe(state);
    return body;
  });
}

describe.concurrent('a batch', () => {
  it(
    'proves one workload first, outlives its server, halts at the one it breaks, and is undone whole',
    { timeout: 400_000 },
    async () => {
      const flags = ['--kubeconfig', lab.kubeconfig(), '-n', fleet.name];
      const server = await Probedeck.start(flags);
      onTestFinished(() => server.stop());
      for (const name of NAMES) await server.container(fleet.name, name, { until: ({ pods }) => pods.ready === 1 });
      const originals = await Promise.all(NAMES.map((name) => podSpec(fleet, name)));
      const generations = async () => (await fleet.read('deploy')).items.map(({ metadata }) => metadata.generation);

      const request = { containerIds: await idsOf(server, ''), action: TIGHTEN, atOnce: 2 };
      const { body: preview } = await server.api('batches', { ...request, dryRun: true });
      expect(preview.items.map(({ target, change }) => [target.name, change.steps.length])).toEqual(
        NAMES.map((name, index) => [name, index ? 1 : 2]),
      );
      expect(await generations()).toEqual([1, 1, 1, 1, 1]);

      const { id } = (await server.api('batches', { ...request, baseRevision: preview.revision })).body;
      await eventually(async () =>
        expect((await server.api(`batches/${id}`)).body.counts).toEqual({ watching: 1, waiting: 4 }),
      );
      await server.halt('SIGKILL');
      await server.launch(flags);
      await eventually(async () =>
        expect(statesOf((await server.api(`batches/${id}`)).body)['a-first']).toBe('settled'),
      );

      const halted = await until(server, id, 'halted');
      expect(halted.detail).toMatch(/^Deployment c-slow in batch-fleet got worse\. .*was healthy before/);
      expect(statesOf(halted)).toMatchObject({ 'd-later': 'waiting', 'e-later': 'waiting' });
      expect(await generations()).toEqual([2, 2, 2, 1, 1]);
      expect(await server.api(`batches/${id}/resume`, {})).toMatchObject(refusal(428, 'confirmation-required'));

      expect((await server.api(`batches/${id}/undo`, {})).status).toBe(200);
      expect((await until(server, id, 'undone')).counts).toEqual({ undone: 3, waiting: 2 });
      expect(await Promise.all(NAMES.map((name) => podSpec(fleet, name)))).toEqual(originals);
      expect(await generations()).toEqual([3, 3, 3, 1, 1]);
      await server.container(fleet.name, 'c-slow', {
        until: ({ trouble, pods }) => !trouble && pods.ready === 1 && pods.total === 1,
      });
    },
  );

  it('ensures probes once, and says whom it skips', async () => {
    await probedeck.container(quiet.name, 'served', { name: 'proxy' });
    const containerIds = (
      await Promise.all(['served', 'bare', 'once'].map((name) => idsOf(probedeck, `q=/${name}/`)))
    ).flat();
    const request = { containerIds, action: { type: 'ensure' }, idempotencyKey: 'ensure' };
    const [{ body: first }, { body: second }] = await Promise.all([
      probedeck.api('batches', request),
      probedeck.api('batches', request),
    ]);
    expect(second.id).toBe(first.id);
    expect(first.skipped.map(({ name }) => name).sort()).toEqual(['bare / app', 'once / app']);
    await until(probedeck, first.id, 'done');

    const { containers, initContainers } = await podSpec(quiet, 'served');
    const startupProbe = { httpGet: HTTP_PROBE.httpGet, periodSeconds: 10, failureThreshold: 30 };
    expect(containers[0]).toMatchObject({ startupProbe, readinessProbe: { tcpSocket: {} }, livenessProbe: HTTP_PROBE });
    expect(initContainers[1]).toMatchObject({ startupProbe });
    expect(await probedeck.api('batches', { ...request, idempotencyKey: 'again' })).toMatchObject(
      refusal(422, 'no-change'),
    );

    // When some of it is reverted, an undo takes back the rest.
    await quiet.patch('deploy/served', {
      spec: { template: { spec: { initContainers: [{ name: 'proxy', startupProbe: null }] } } },
    });
    await eventually(async () =>
      expect((await probedeck.api(`batches/${first.id}`)).body.counts).toEqual({ reverted: 1 }),
    );
    await probedeck.api(`batches/${first.id}/undo`, {});
    await until(probedeck, first.id, 'undone');
    expect(JSON.stringify(await podSpec(quiet, 'served'))).not.toMatch(/startupProbe|readinessProbe/);
  });

  it('refuses a stale preview, and on undo keeps a probe that was edited since', async () => {
    const setTimeoutOf = (name, timeoutSeconds) =>
      quiet.patch(`deploy/${name}`, {
        spec: { template: { spec: { containers: [{ name: 'app', livenessProbe: { timeoutSeconds } }] } } },
      });
    const request = { containerIds: await idsOf(probedeck, 'q=/set-'), action: TIGHTEN };
    const { revision } = (await probedeck.api('batches', { ...request, dryRun: true })).body;
    await setTimeoutOf('set-edited', 7);
    await probedeck.container(quiet.name, 'set-edited', {
      until: ({ probes }) => probes.liveness.timeoutSeconds === 7,
    });
    expect(await probedeck.api('batches', { ...request, baseRevision: revision })).toMatchObject(
      refusal(409, 'conflict'),
    );

    const { id } = (await probedeck.api('batches', request)).body;
    await until(probedeck, id, 'done');
    await setTimeoutOf('set-kept', 9);
    await probedeck.api(`batches/${id}/undo`, {});
    const { items } = await until(probedeck, id, 'partly-undone');
    expect(items.find(({ target }) => target.name === 'set-kept').detail).toMatch(/^Not undone\. .*edited after/);
    const specs = await Promise.all(['edited', 'kept', 'plain'].map((name) => podSpec(quiet, `set-${name}`)));
    expect(specs.map(({ containers }) => containers[0].livenessProbe.timeoutSeconds)).toEqual([7, 9, 3]);
  });
});

describe('the audit of a cluster', () => {
  const unready = async (server, query = '') =>
    (await server.api(`findings?rule=no-readiness&severity=warning&${query}`)).body.findings.map(
      ({ workload: { name } }) => name,
    );

  it('follows Services as they come, and keeps silenced findings countable', async () => {
    expect(await unready(probedeck, 'q=audited')).toEqual([]);
    await quiet.apply(service('audited'));
    await expect.poll(() => unready(probedeck, 'q=audited')).toEqual(['audited']);
    expect(await unready(probedeck, 'q=silenced')).toEqual([]);
    expect(await unready(probedeck, 'silenced=true')).toEqual(['silenced']);
    expect((await probedeck.api('audit')).body.silenced).toBe(1);
    const ensure = { containerIds: await idsOf(probedeck, 'q=/silenced/'), action: { type: 'ensure' }, dryRun: true };
    expect(JSON.stringify((await probedeck.api('batches', ensure)).body.items)).toMatch(/^(?!.*readiness).*startup/i);
  });

  it('does without Services for a user who may not list them, and skips what that user may not patch', async () => {
    const viewer = await startProbedeck([...kubeconfigFlags({ user: { token: tokenOf('viewer') } }), '-n', quiet.name]);
    expect((await viewer.api('status')).body.source.gaps).toEqual([]);
    const { body } = await viewer.api('batches', {
      containerIds: await idsOf(viewer, 'q=/audited/'),
      action: TIGHTEN,
      dryRun: true,
    });
    expect(body).toMatchObject({ items: [], skipped: [{ reason: expect.stringMatching(/may not|cannot patch/) }] });
  });
});
