import { describe, expect, it } from 'vitest';
import { recordOf, workload } from '@/fixtures/manifests';
import { takeBackOf } from './take-back';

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
  return takeBackOf(finder, { target, deployer, overruledBy: null }, { fresh: true });
}

describe('takeBackOf', () => {
  it.each([
    [argo, { syncPolicy: { automated: { selfHeal: true } } }, true, 'within seconds'],
    [
      argo,
      { syncPolicy: { automated: { selfHeal: true } }, ignoreDifferences: [{ kind: 'Deployment' }] },
      true,
      'unless its ignoreDifferences',
    ],
    [argo, { syncPolicy: { automated: { selfHeal: true, enabled: false } } }, false, 'someone next syncs it'],
    [argo, { syncPolicy: { automated: {} } }, false, 'its source next changes'],
    [argo, null, true, 'cannot be read'],
    [{ ...instance, ...managed('argocd-controller') }, {}, false, 'Application shop as OutOfSync'],
    [tracked('shop:example.com/Thing:shop/web'), {}, false, 'Helm takes this back'],
    [flux('kustomize'), { interval: '1h0m0s' }, true, 'within 1h,'],
    [flux('kustomize'), { interval: '1m30s' }, true, 'within 1m30s,'],
    [flux('kustomize'), { interval: '5m', suspend: true }, false, 'suspended'],
    [
      flux('kustomize', { 'kustomize.toolkit.fluxcd.io/reconcile': 'disabled' }),
      { interval: '5m' },
      false,
      'leaves this alone',
    ],
    [flux('helm'), { interval: '5m', driftDetection: { mode: 'enabled' } }, true, 'within 5m'],
    [flux('helm'), { interval: '5m', driftDetection: { mode: 'warn' } }, false, 'at the next upgrade'],
    [{ annotations: helm, ...managed('helm') }, null, false, 'next upgrade or rollback'],
    [{ annotations: helm, ...managed('helm', 'Apply') }, null, false, 'Helm 4'],
    [managed('HashiCorp'), null, false, 'shows this as drift'],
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
