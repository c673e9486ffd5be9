import { describe, expect, it } from 'vitest';
import { object, recordOf, workload } from '@/fixtures/manifests';
import { describeRolloutImpact } from './rollout-impact';

const ROOK = 'ceph.rook.io/v1';
const CNPG = 'postgresql.cnpg.io/v1';

describe("an operator's resource", () => {
  it.each([
    [ROOK, 'CephCluster', 'labels', 'ceph.rook.io/do-not-reconcile', '', true],
    [ROOK, 'CephCluster', 'labels', 'ceph.rook.io/do-not-reconcile', 'false', true],
    [ROOK, 'CephFilesystem', 'labels', 'ceph.rook.io/do-not-reconcile', 'true', false],
    [ROOK, 'CephFilesystem', 'labels', 'do_not_reconcile', 'true', true],
    [CNPG, 'Cluster', 'annotations', 'cnpg.io/reconciliationLoop', 'disabled', true],
    [CNPG, 'Cluster', 'annotations', 'cnpg.io/reconcilePodSpec', 'disabled', true],
    [CNPG, 'Cluster', 'annotations', 'cnpg.io/reconcilePodSpec', 'enabled', false],
  ])('%s %s with the %s %s=%s is paused: %s', (apiVersion, kind, where, key, value, paused) => {
    const { pausedBy } = recordOf(object(apiVersion, kind, 'it', { metadata: { [where]: { [key]: value } } }));
    expect(pausedBy).toBe(paused ? `metadata.${where}.${key}` : null);
  });
});

describe('an Argo Rollout', () => {
  const canary = { strategy: { canary: { steps: [{ pause: { duration: '1m' } }, { pause: {} }] } } };
  const pausedAt = (reason: string, currentStepIndex = 0) => ({
    phase: 'Paused',
    pauseConditions: [{ reason }],
    currentStepIndex,
  });

  it.each([
    [canary, pausedAt('CanaryPauseStep', 0), null, false],
    [canary, pausedAt('CanaryPauseStep', 1), 'promote', false],
    [canary, pausedAt('InconclusiveAnalysisRun'), 'promote', false],
    [{ strategy: { blueGreen: { autoPromotionSeconds: 30 } } }, pausedAt('BlueGreenPause'), null, false],
    [{ strategy: { blueGreen: { autoPromotionEnabled: false } } }, pausedAt('BlueGreenPause'), 'promote', false],
    [canary, { abort: true }, 'retry', false],
    [{ ...canary, paused: true }, {}, 'promote', true],
    [canary, { conditions: [{ type: 'InvalidSpec' }] }, 'not valid', true],
  ])('with %j and %j is held until: %s, and holds a new template too: %s', (spec, status, words, lasts) => {
    const manifest = { ...workload('Rollout', 'web', { spec }), apiVersion: 'argoproj.io/v1alpha1', status };
    const { rollout } = recordOf(manifest);
    expect(rollout.hold).toEqual(words && expect.stringContaining(words));
    expect(describeRolloutImpact(rollout).includes('kubectl argo')).toBe(lasts);
  });
});
