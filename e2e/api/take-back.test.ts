import { beforeAll, describe, expect, it } from 'vitest';
import { tempTree } from '../../scripts/temp-tree';
import { createOwner, installCrds } from '../support/custom-resources';
import { app, HTTP_PROBE } from '../support/manifests';
import { eventually, idle, RAISE_TIMEOUT, useNamespace, useProbedeck } from './fixtures';
import { lab } from './shared-lab';

const APPLICATION = { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application' };
const KUSTOMIZATION = { apiVersion: 'kustomize.toolkit.fluxcd.io/v1', kind: 'Kustomization' };
const CEPH = { apiVersion: 'ceph.rook.io/v1', kind: 'CephCluster' };

const namespace = useNamespace('take-back');
const probedeck = useProbedeck(['-n', namespace.name]);
// After the server has started, which has to find them by itself.
beforeAll(() => installCrds(lab, [APPLICATION, KUSTOMIZATION, CEPH]));

async function change(name: string, probes: object, container = 'app') {
  const { id } = await probedeck.container(namespace.name, name, { name: container });
  return (await probedeck.api('changes', { containerId: id, probes })).body;
}

const livenessOf = async (name: string) =>
  (await namespace.read(`deployment/${name}`)).spec.template.spec.containers[0].livenessProbe;
const untilIt = (id: string, fields: object) =>
  eventually(async () => expect((await probedeck.api(`changes/${id}`)).body).toMatchObject(fields));
const raised = async () => (await probedeck.api('reverts')).body.changes.map(({ id }) => id);

async function install(major: 3 | 4, name: string, object: object = idle(name)) {
  const chart = tempTree({
    'Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.0.0\n',
    'templates/object.yaml': JSON.stringify(object, null, 2),
  });
  const upgrade = (...flags: string[]) =>
    lab.helm(major, ['upgrade', '--install', '-n', namespace.name, name, chart, ...flags]);
  await upgrade();
  return upgrade;
}

describe('a real Helm', () => {
  it('3 takes back a field of the chart, and leaves one that was added', async () => {
    const upgrade = await install(3, 'three');
    const { id, steps, warnings } = await change('three', { liveness: { timeoutSeconds: 5, initialDelaySeconds: 7 } });
    expect(steps[0].takeBack.sentence).toMatch(/reverts this change at the next upgrade .* three, if the chart sets/);
    expect(warnings).toEqual([]);
    await untilIt(id, { state: 'settled' });

    await upgrade();
    expect(await livenessOf('three')).toMatchObject({ timeoutSeconds: 3, initialDelaySeconds: 7 });
    await untilIt(id, { state: 'reverted', reverted: { by: 'helm' } });
    expect(await raised()).toContain(id);

    await probedeck.container(namespace.name, 'three', { until: ({ probes }) => probes.liveness.timeoutSeconds === 3 });
    await change('three', RAISE_TIMEOUT);
    expect(await raised()).not.toContain(id);
  });

  it("3 leaves a change to an operator's resource", async () => {
    const spec = { healthCheck: { livenessProbe: { mgr: { probe: { timeoutSeconds: 3 } } } } };
    const upgrade = await install(3, 'ceph', { ...CEPH, metadata: { name: 'charted' }, spec });
    const { uid } = (await namespace.read('cephcluster/charted')).metadata;
    const metadata = { ownerReferences: [{ ...CEPH, name: 'charted', uid }] };
    await namespace.apply(idle('mgr', { metadata, containers: [app({ name: 'mgr', livenessProbe: HTTP_PROBE })] }));

    expect((await change('mgr', RAISE_TIMEOUT, 'mgr')).steps[0].takeBack.sentence).toContain('Helm keeps this change');
    await upgrade();
    expect((await namespace.read('cephcluster/charted')).spec.healthCheck.livenessProbe.mgr.probe.timeoutSeconds).toBe(
      5,
    );
  });

  it('4 fails on a field of the chart, until it is forced', async () => {
    const upgrade = await install(4, 'four');
    expect((await change('four', { liveness: { failureThreshold: 6 } })).warnings).toEqual([]);
    await upgrade();
    expect((await livenessOf('four')).failureThreshold).toBe(6);

    const { id, warnings } = await change('four', RAISE_TIMEOUT);
    expect(warnings).toEqual([
      expect.stringMatching(/helm upgrade will fail .*livenessProbe\.timeoutSeconds.*--force-conflicts/),
    ]);
    await expect(upgrade()).rejects.toThrow(/conflict with "probedeck"/);
    await upgrade('--force-conflicts');
    await untilIt(id, { state: 'reverted', reverted: { by: 'helm' } });
  });

  it.each([
    [3, []],
    [4, ['--force-conflicts']],
  ] as const)('%i fails after a switch of handler, and works again after the undo', async (major, flags) => {
    const upgrade = await install(major, `switched-${major}`);
    const { id, warnings } = await change(`switched-${major}`, {
      liveness: { httpGet: null, tcpSocket: { port: 8080 } },
    });
    expect(warnings).toEqual([expect.stringContaining('will fail, even when forced')]);
    await expect(upgrade(...flags)).rejects.toThrow(/more than 1 handler/);
    await probedeck.api(`changes/${id}/undo`, {});
    await upgrade();
  });
});

it("reads an Application's self-heal, wherever Argo CD is installed", async () => {
  const application = (selfHeal: boolean) => ({
    ...APPLICATION,
    metadata: { name: 'shop' },
    spec: { syncPolicy: { automated: { selfHeal } } },
  });
  const annotations = { 'argocd.argoproj.io/tracking-id': `shop:apps/Deployment:${namespace.name}/tracked` };
  await namespace.apply(application(true), idle('tracked', { metadata: { annotations } }));
  const { id: containerId } = await probedeck.container(namespace.name, 'tracked');
  const preview = async () =>
    (await probedeck.api('changes', { containerId, probes: RAISE_TIMEOUT, dryRun: true })).body.steps[0].takeBack;

  const takeBack = await preview();
  expect(takeBack).toEqual({
    by: 'Argo CD',
    automatic: true,
    sentence: 'Argo CD resets fields to the values in its source within seconds, as Application shop self-heals.',
  });
  expect((await probedeck.api(`containers/${containerId}/access`)).body).toEqual({ allowed: true, takeBack });
  await namespace.apply(application(false));
  expect(await preview()).toMatchObject({ automatic: false, sentence: expect.stringContaining('OutOfSync') });
});

it('forecasts what Argo CD and Helm 4 make of a rollback', async () => {
  const release = (number: number, metadata = {}) => ({
    metadata,
    containers: [app({ image: `lab.invalid/app:${number}` })],
  });
  const preview = (name: string) =>
    eventually(async () => {
      const { id: containerId } = await probedeck.container(namespace.name, name);
      const { status, body } = await probedeck.api('changes', { containerId, rollback: { revision: 1 }, dryRun: true });
      expect(status).toBe(200);
      return body;
    });
  const application = (...jsonPointers: string[]) => ({
    ...APPLICATION,
    metadata: { name: 'releases' },
    spec: {
      syncPolicy: { automated: { selfHeal: true }, syncOptions: ['RespectIgnoreDifferences=true'] },
      ignoreDifferences: [{ group: 'apps', kind: 'Deployment', jsonPointers }],
    },
  });
  const annotations = { 'argocd.argoproj.io/tracking-id': `releases:apps/Deployment:${namespace.name}/synced` };
  const recorded = (name: string) => namespace.kubectl('rollout', 'status', `deployment/${name}`);
  for (const number of [1, 2]) {
    await namespace.apply(idle('synced', release(number, { annotations })));
    await install(4, 'released', idle('released', release(number)));
    await Promise.all(['synced', 'released'].map(recorded));
  }

  await namespace.apply(application('/spec/replicas'));
  expect((await preview('synced')).steps[0].takeBack).toMatchObject({ by: 'Argo CD', automatic: true });
  await namespace.apply(application('/spec/template/spec/containers/0/image'));
  expect((await preview('synced')).steps[0].takeBack).toMatchObject({ by: 'Argo CD', never: true });

  const { steps, warnings } = await preview('released');
  expect(steps[0].takeBack.by).toBe('Helm');
  expect(warnings).toEqual([expect.stringMatching(/helm upgrade will fail .*image/)]);
  await probedeck.api('changes', { containerId: steps[0].containerId, rollback: { revision: 1 }, confirm: true });
  await expect(install(4, 'released', idle('released', release(3)))).rejects.toThrow(/conflict with "probedeck"/);
});

it("sees Flux on an operator's resource, and notices its revert there after a restart", async () => {
  await namespace.apply({ ...KUSTOMIZATION, metadata: { name: 'storage' }, spec: { interval: '10m0s' } });
  const labels = {
    'kustomize.toolkit.fluxcd.io/name': 'storage',
    'kustomize.toolkit.fluxcd.io/namespace': namespace.name,
  };
  const spec = { healthCheck: { livenessProbe: { mon: { probe: { timeoutSeconds: 3 } } } } };
  const ceph = { ...CEPH, metadata: { name: 'store', labels }, spec };
  const metadata = await createOwner(lab, namespace.name, ceph);
  await namespace.apply(idle('mon', { metadata, containers: [app({ name: 'mon', livenessProbe: HTTP_PROBE })] }));

  const { id, steps } = await change('mon', RAISE_TIMEOUT, 'mon');
  expect(steps[0].takeBack.sentence).toBe(
    'Flux resets fields to the values in its source within 10m, when Kustomization storage next reconciles.',
  );
  await untilIt(id, { state: 'settled' });
  await probedeck.halt();
  await probedeck.launch(['--kubeconfig', lab.kubeconfig(), '-n', namespace.name]);
  const flags = ['--server-side', '--force-conflicts', '--field-manager=kustomize-controller'];
  await lab.kubectl(['apply', '-n', namespace.name, ...flags, '-f', '-'], { input: JSON.stringify(ceph) });
  await untilIt(id, { state: 'reverted', reverted: { by: 'kustomize-controller' } });
});
