import { describe, expect, it } from 'vitest';
import { recordOf, workload } from '@/fixtures/manifests';
import { forecastRevert } from './revert-forecast';

const helm = { 'meta.helm.sh/release-name': 'web' };
const tracked = (id) => ({ annotations: { ...helm, 'argocd.argoproj.io/tracking-id': id } });
const argo = tracked('shop:apps/Deployment:shop/web');
const flux = (group, annotations) => ({
  labels: { [`${group}.toolkit.fluxcd.io/name`]: 'shop' },
  annotations: { ...helm, ...annotations },
});
const managed = (manager, operation = 'Update') => ({ managedFields: [{ manager, operation }] });
const instance = { labels: { 'app.kubernetes.io/instance': 'shop', 'app.kubernetes.io/managed-by': 'Helm' } };

async function forecast(manifest, spec = null, searches = []) {
  const { ref: target, deployer } = recordOf(manifest);
  const finder = { find: async (search) => (searches.push(search), spec && { metadata: { name: 'shop' }, spec }) };
  return forecastRevert(finder, { target, deployer, overruledBy: null }, { fresh: true });
}

describe('takeBackOf', () => {
  it.each([
    [argo, { syncPolicy: { automated: { selfHeal: true } } }, true, 'within seconds'],
    [argo, { syncPolicy: { automated: { selfHeal: true, enabled: false } } }, false, 'someone next syncs it'],
    [argo, { syncPolicy: { automated: {} } }, false, 'its source next changes'],
    [argo, null, true, 'cannot read the'],
    [{ ...instance, ...managed('argocd-controller') }, {}, false, 'Application shop as OutOfSync'],
    [tracked('shop:example.com/Thing:shop/web'), {}, false, 'Helm reverts this change'],
    [flux('kustomize'), { interval: '1h0m0s' }, true, 'within 1h,'],
    [flux('kustomize'), { interval: '1m30s' }, true, 'within 1m30s,'],
    [flux('kustomize'), { interval: '5m', suspend: true }, false, 'suspended'],
    [
      flux('kustomize', { 'kustomize.toolkit.fluxcd.io/reconcile': 'disabled' }),
      { interval: '5m' },
      false,
      'keeps this change',
    ],
    [
      flux('kustomize', { 'kustomize.toolkit.fluxcd.io/ssa': 'Ignore' }),
      { interval: '5m' },
      false,
      'keeps this change',
    ],
    [flux('helm'), { interval: '5m', driftDetection: { mode: 'enabled' } }, true, 'within 5m'],
    [flux('helm'), { interval: '5m', driftDetection: { mode: 'warn' } }, false, 'at the next upgrade'],
    [{ annotations: helm, ...managed('helm') }, null, false, 'next upgrade or rollback'],
    [{ annotations: helm, ...managed('helm', 'Apply') }, null, false, 'Helm 4'],
    [managed('HashiCorp'), null, false, 'shows this change as drift'],
    [managed('Terraform', 'Apply'), null, false, 'fails if the manifest'],
  ])('with %j and %j is automatic: %s, and says "%s"', async (metadata, spec, automatic, words) => {
    expect(await forecast(workload('Deployment', 'web', { metadata }), spec)).toMatchObject({
      automatic,
      sentence: expect.stringContaining(words),
    });
  });

  it('takes the labels that any chart sets for no marker', async () => {
    expect(await forecast(workload('Deployment', 'web', { metadata: instance }))).toBeNull();
  });

  it('looks for an Application in the namespace that its id names', async () => {
    const searches = [];
    await forecast(
      workload('Deployment', 'web', { metadata: tracked('team_shop:apps/Deployment:shop/web') }),
      null,
      searches,
    );
    expect(searches).toMatchObject([{ kind: 'Application', namespace: 'team', name: 'shop' }]);
  });

  it("knows Waypoint by its pod template's label", async () => {
    const manifest = workload('Deployment', 'web');
    manifest.spec.template.metadata = { labels: { 'waypoint.hashicorp.com/id': '01' } };
    expect((await forecast(manifest)).by).toBe('Waypoint');
  });
});

const PROBE = '/spec/template/spec/containers/0/livenessProbe';
const HEALS = { automated: { selfHeal: true } };

async function ofTimeout(marks, settings, { edited = true } = {}) {
  const manifest = workload('Deployment', 'web', {
    metadata: { ...marks, labels: { ...marks.labels, tier: 'front' } },
  });
  const { ref: target, deployer } = recordOf(manifest);
  const paths = [['spec', 'template', 'spec', 'containers', { name: 'app' }, 'livenessProbe', 'timeoutSeconds']];
  const finder = { find: async () => ({ metadata: { name: 'shop' }, ...settings }) };
  const write = edited ? { manifest, paths } : null;
  const takeBack = await forecastRevert(finder, { target, deployer, overruledBy: null }, { fresh: true, write });
  if (takeBack.never) return 'never';
  if (!takeBack.automatic) return 'later';
  return takeBack.sentence.includes('unless') ? 'perhaps' : 'soon';
}

describe('a change to the liveness timeout is taken back', () => {
  it.each([
    ['never', { paths: [PROBE] }],
    ['never', { paths: [''], target: { group: 'apps', version: 'v1', kind: 'Deploy.*|Job', name: 'web' } }],
    ['never', { paths: ['/spec/template'], target: { labelSelector: 'tier in (back, front),!old,env!=test' } }],
    ['soon', { paths: ['/spec/replicas', `${PROBE}/periodSeconds`, '/spec/template/spec/containers/1'] }],
    ['soon', { paths: ['/spec/temp'] }],
    ['soon', { paths: [PROBE], target: { name: 'we' } }],
    ['soon', { paths: [PROBE], target: { labelSelector: 'tier=back' } }],
    ['soon', { paths: [PROBE], target: { annotationSelector: 'tier' } }],
    ['perhaps', { paths: [PROBE], target: { name: '(w+)+eb' } }],
    ['perhaps', { paths: [PROBE], target: { name: '(' } }],
  ])('%s by Flux, with the rule %j', async (when, rule) => {
    expect(await ofTimeout(flux('kustomize'), { spec: { ignore: [rule] } })).toBe(when);
    const driftDetection = { mode: 'enabled', ignore: [rule] };
    expect(await ofTimeout(flux('helm'), { spec: { driftDetection } })).toBe(when === 'never' ? 'later' : when);
  });

  it.each([
    ['perhaps', PROBE],
    ['soon', '/spec/replicas'],
  ])('%s by Flux before the edit is known, with a rule for %s', async (when, path) => {
    expect(await ofTimeout(flux('kustomize'), { spec: { ignore: [{ paths: [path] }] } }, { edited: false })).toBe(when);
  });

  const apps = { group: 'apps', kind: 'Deployment' };
  it.each([
    ['later', { ...apps, jsonPointers: [PROBE] }],
    ['later', { group: '*', kind: '*', managedFieldsManagers: ['probedeck'] }],
    ['soon', { ...apps, jsonPointers: ['/spec/replicas'], managedFieldsManagers: ['kube-controller-manager'] }],
    ['soon', { kind: 'Deployment', jsonPointers: [PROBE] }],
    ['soon', { ...apps, name: 'other', jsonPointers: [PROBE] }],
    ['perhaps', { ...apps, jqPathExpressions: ['.spec.template.spec.containers[].livenessProbe'] }],
  ])('%s by Argo CD, with the rule %j', async (when, rule) => {
    const spec = { syncPolicy: HEALS, ignoreDifferences: [rule] };
    expect(await ofTimeout(argo, { spec })).toBe(when);
    const syncPolicy = { ...HEALS, syncOptions: ['RespectIgnoreDifferences=true'] };
    expect(await ofTimeout(argo, { spec: { ...spec, syncPolicy } })).toBe(when === 'later' ? 'never' : when);
  });

  it.each([
    { metadata: { annotations: { 'argocd.argoproj.io/skip-reconcile': 'true' } } },
    { status: { operationState: { phase: 'Failed' } } },
  ])('later by an Application with %j', async (application) => {
    expect(await ofTimeout(argo, { ...application, spec: { syncPolicy: HEALS } })).toBe('later');
  });
});
