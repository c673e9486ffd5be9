import { describe, expect, it } from 'vitest';
import { runProgram } from '../../lab/run-program';
import { onTestFinished } from '../../scripts/test-cleanup';
import { createOwner, installCrds } from '../support/custom-resources';
import { app, apply, readerRole, workload } from '../support/manifests';
import { grant } from '../support/people';
import { BEHIND_PROXY } from '../support/proxy-sign-in';
import { cronJob, eventually, idle, job, refusal, startProbedeck, useNamespace, useProbedeck } from './fixtures';
import { lab } from './shared-lab';

const memory = (quantity) => ({ limits: { memory: quantity } });
const sized = (resources) => ({ containers: [app({ resources })] });
const GUARANTEED = { requests: { cpu: '10m', memory: '64Mi' }, limits: { cpu: '10m', memory: '64Mi' } };
const VPA = { apiVersion: 'autoscaling.k8s.io/v1', kind: 'VerticalPodAutoscaler' };
const SCALED = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'scaled' };
const FILLS_MEMORY = ['bash', '-c', 'printf -v held %50000000s; sleep 1; true'];

const namespace = useNamespace('resources', [
  ...['bare', 'by-kubectl', 'viewed', 'scaled'].map((name) => idle(name)),
  ...['stale', 'large'].map((name) => idle(name, sized(memory('64Mi')))),
  idle('guaranteed', sized(GUARANTEED)),
  idle('pod-limit', { ...sized(memory('64Mi')), podSpec: { resources: memory('100Mi') } }),
  idle('helm', {
    metadata: {
      labels: { 'app.kubernetes.io/managed-by': 'Helm' },
      annotations: { 'meta.helm.sh/release-name': 'shop' },
    },
  }),
  workload('Deployment', 'migrating', {
    podSpec: {
      initContainers: [app({ name: 'migrate', ports: [], command: FILLS_MEMORY, resources: memory('32Mi') })],
    },
  }),
  cronJob('nightly'),
  job('once'),
  ...readerRole('viewer'),
  grant('ada-edits', 'edit', 'ada'),
  {
    apiVersion: 'autoscaling/v2',
    kind: 'HorizontalPodAutoscaler',
    metadata: { name: 'scaled' },
    spec: { scaleTargetRef: SCALED, maxReplicas: 3 },
  },
]);
const bounded = useNamespace('resources-bounded', [
  {
    apiVersion: 'v1',
    kind: 'LimitRange',
    metadata: { name: 'sizes' },
    spec: { limits: [{ type: 'Container', max: { memory: '512Mi' }, maxLimitRequestRatio: { memory: 4 } }] },
  },
  { apiVersion: 'v1', kind: 'ResourceQuota', metadata: { name: 'team' }, spec: { hard: { 'limits.memory': '300Mi' } } },
  workload('Deployment', 'web', sized({ requests: { memory: '100Mi' }, limits: { memory: '128Mi' } })),
]);
const probedeck = useProbedeck(['-n', `${namespace.name},${bounded.name}`]);

async function resize(name, resources, { within = namespace, server = probedeck, ...more } = {}) {
  const { id } = await server.container(within.name, name);
  return server.api('changes', { containerId: id, resources, ...more });
}
const specOf = async (what) => (await namespace.read(what)).spec;

describe.concurrent('a change of resources', () => {
  it.each([
    ['deployment', 'bare'],
    ['cronjob', 'nightly'],
  ])('to a %s is stored as the API server writes it, and undone exactly', async (kind, name) => {
    const original = await specOf(`${kind}/${name}`);
    const { body } = await resize(name, { requests: { cpu: '0.25', memory: '0.125Gi' }, limits: { memory: '0.5Gi' } });
    expect(body).toMatchObject({
      summary: 'CPU request none → 250m, memory request none → 128Mi, memory limit none → 512Mi',
      warnings: ["The pod's QoS class changes from BestEffort to Burstable."],
      steps: [{ action: 'resources', resources: { before: memory(null), after: memory('512Mi') } }],
    });
    expect(await resize(name, memory('536870912'))).toMatchObject(refusal(422, 'no-change'));
    await eventually(async () => expect((await probedeck.api(`changes/${body.id}`)).body.state).toBe('settled'));

    expect((await probedeck.api(`changes/${body.id}/export`)).body.files[0].text).toContain('memory: "512Mi"');
    expect((await probedeck.api(`changes/${body.id}/export?format=helm`)).body).toMatchObject({
      files: [],
      unsupported: [expect.stringContaining('only as plain YAML')],
    });
    expect((await probedeck.api(`changes/${body.id}/undo`, { confirm: true })).body.state).toBe('undone');
    expect(await specOf(`${kind}/${name}`)).toEqual(original);
  });

  it('has a kubectl command that does the same', async () => {
    const { body } = await resize('by-kubectl', memory('1Gi'), { dryRun: true });
    await runProgram('sh', ['-c', body.steps[0].command], {
      env: { PATH: `${lab.dir}/bin:/usr/bin:/bin`, HOME: lab.dir },
    });
    expect((await specOf('deployment/by-kubectl')).template.spec.containers[0].resources).toEqual(memory('1Gi'));
  });

  it("overwrites nobody's edit, and notices when it is reverted", async () => {
    const set = (quantity) => namespace.kubectl('set', 'resources', 'deployment/stale', `--limits=memory=${quantity}`);
    const baseRevision = `none/none/none/${64 * 2 ** 20}`;
    const { body } = await resize('stale', memory('128Mi'), { baseRevision });
    await set('1Gi');
    // The container's own revision covers only its probes.
    for (const seen of [baseRevision, (await probedeck.container(namespace.name, 'stale')).revision])
      expect(await resize('stale', memory('128Mi'), { baseRevision: seen })).toMatchObject(refusal(409, 'conflict'));
    expect(await probedeck.api(`changes/${body.id}/undo`, {})).toMatchObject(refusal(409, 'conflict'));
    await set('64Mi');
    await eventually(async () => expect((await probedeck.api(`changes/${body.id}`)).body.state).toBe('reverted'));
  });

  it('says that the next deploy takes it back', async () => {
    expect((await resize('helm', memory('1Gi'), { dryRun: true })).body.steps[0].takeBack.by).toBe('Helm');
  });

  it('gets an init container through', async () => {
    const offered = ({ verdict }) => verdict?.actions.some(({ kind }) => kind === 'resources');
    const { id } = await probedeck.container(namespace.name, 'migrating', { name: 'migrate', until: offered });
    expect((await probedeck.api(`containers/${id}/access?action=resources`)).body.allowed).toBe(true);
    const { body } = await probedeck.api('changes', { containerId: id, resources: memory('512Mi') });
    await eventually(async () => expect((await probedeck.api(`changes/${body.id}`)).body.state).toBe('watching'));
  });

  it.each([
    ['large', memory('1GB'), 400, 'bad-request', 'such as 256Mi'],
    ['large', { requests: { memory: '1Gi' } }, 422, expect.any(String), 'less than or equal to'],
    ['pod-limit', memory('128Mi'), 422, expect.any(String), '100Mi'],
    ['once', memory('128Mi'), 422, 'locked', 'the manifest that created it'],
  ])('to %s of %j is refused', async (name, resources, status, code, words) => {
    expect(await resize(name, resources, { confirm: true })).toMatchObject({
      status,
      body: { error: { code, message: expect.stringContaining(words) } },
    });
  });

  it.each([
    ['large', memory('4Ti'), 'no-room', 'No node'],
    ['large', { requests: { memory: '32Mi' }, ...memory('4Ti') }, 'no-room', 'would run out'],
    ['guaranteed', memory('128Mi'), 'lower-qos', 'from Guaranteed to Burstable'],
  ])('to %s of %j asks first', async (name, resources, code, words) => {
    expect(await resize(name, resources)).toMatchObject({
      status: 428,
      body: { error: { risks: [{ code, message: expect.stringContaining(words) }] } },
    });
  });

  it('is held against LimitRanges and quotas', async () => {
    const preview = async (resources) => (await resize('web', resources, { within: bounded, dryRun: true })).body;
    await eventually(async () => expect((await bounded.read('quota/team')).status.used['limits.memory']).toBe('128Mi'));
    expect((await preview(memory('1Gi'))).error.message).toContain(
      'LimitRange sizes would reject the new pods: it requires a memory limit of at most 512Mi',
    );
    expect((await preview(memory('500Mi'))).error.message).toContain('at most 4 times the request');
    expect((await preview(memory('400Mi'))).risks).toMatchObject([
      { message: expect.stringContaining('needs 272Mi more') },
    ]);
    expect((await preview(memory('256Mi'))).risks).toMatchObject([{ message: expect.stringContaining('may stall') }]);
    expect(await preview(memory('160Mi'))).toMatchObject({ risks: [], warnings: [] });
  });
});

describe('a change of resources', () => {
  it('names the autoscalers that will react, and is left to an owner that would take it back', async () => {
    const owner = { apiVersion: 'resources.example.com/v1', kind: 'Cache', metadata: { name: 'main' } };
    onTestFinished(await installCrds(lab, [owner]));
    await namespace.apply(idle('owned', { metadata: await createOwner(lab, namespace.name, owner) }));
    expect((await resize('owned', memory('1Gi'))).body.error).toMatchObject({
      code: 'locked',
      message: "Cache main sets this container's resources. Change them there.",
    });

    onTestFinished(await installCrds(lab, [VPA]));
    await apply(lab, namespace.name, [{ ...VPA, metadata: { name: 'sizer' }, spec: { targetRef: SCALED } }]);
    expect((await resize('scaled', { requests: { cpu: '100m' } })).body.error.risks).toMatchObject([
      { code: 'autoscaler', message: expect.stringContaining('HorizontalPodAutoscaler scaled') },
      { code: 'autoscaler', message: expect.stringContaining('VerticalPodAutoscaler sizer') },
    ]);
  });

  it("is checked with the person's own permissions, and refused to a viewer", async () => {
    const flags = ['-n', namespace.name, '--kubeconfig'];
    const [viewer, shared, readOnly] = await Promise.all([
      startProbedeck([...flags, lab.kubeconfig('viewer')]),
      startProbedeck([...flags, lab.kubeconfig()], BEHIND_PROXY),
      startProbedeck([...flags, lab.kubeconfig(), '--read-only']),
    ]);
    expect(await resize('viewed', memory('1Gi'), { server: viewer })).toMatchObject(refusal(403, 'forbidden'));
    expect(await resize('viewed', memory('1Gi'), { server: readOnly })).toMatchObject(refusal(403, 'read-only'));

    const { id: containerId } = await probedeck.container(namespace.name, 'viewed');
    const { body } = await shared.as('ada').api('changes', { containerId, resources: memory('4Ti'), dryRun: true });
    expect(body.risks).toEqual([]);
    expect(body.warnings).toContainEqual(expect.stringMatching(/^Nodes .*could not be read/));
  });
});
