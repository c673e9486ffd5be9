import { valueAt } from '../../model/collections/json';
import type { WorkloadManifest } from '../../model/kubernetes/manifest';
import type { Rollout } from '../../model/kubernetes/records';
import { replicaCounts, type OwnerAdapter } from '../adapter';

function valuesIn(list: unknown, key: string): unknown[] {
  return Array.isArray(list) ? list.map((entry) => valueAt(entry, [key])) : [];
}

/** A pause that the controller ends by itself. */
function isTimed(manifest: WorkloadManifest, reason: unknown): boolean {
  const strategy = valueAt(manifest, ['spec', 'strategy']);
  if (reason === 'BlueGreenPause') return valueAt(strategy, ['blueGreen', 'autoPromotionEnabled']) !== false;
  const pauses = valuesIn(valueAt(strategy, ['canary', 'steps']), 'pause');
  const pause = pauses[Number(valueAt(manifest, ['status', 'currentStepIndex']))];
  return reason === 'CanaryPauseStep' && valueAt(pause, ['duration']) !== undefined;
}

function holdOf(manifest: WorkloadManifest): Partial<Rollout> {
  const { metadata, spec, status } = manifest;
  const rollout = `${metadata.name} -n ${metadata.namespace ?? 'default'}`;
  const paused = `The Rollout is paused. To continue it, run "kubectl argo rollouts promote ${rollout}".`;
  if (valuesIn(valueAt(status, ['conditions']), 'type').includes('InvalidSpec')) {
    return { hold: `The Rollout's spec is not valid. To see why, run "kubectl argo rollouts get rollout ${rollout}".` };
  }
  if (spec?.paused) return { hold: paused };
  if (status?.abort) {
    const hold = `The Rollout was aborted. To start it again, run "kubectl argo rollouts retry rollout ${rollout}".`;
    return { hold, holdEndsWithUpdate: true };
  }
  const reasons = valuesIn(valueAt(status, ['pauseConditions']), 'reason');
  const timed = reasons.length > 0 && reasons.every((reason) => isTimed(manifest, reason));
  return status?.phase === 'Paused' && !timed ? { hold: paused, holdEndsWithUpdate: true } : {};
}

export const argoRollout: OwnerAdapter = {
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Rollout',
  custom: true,
  templatePath: ['spec', 'template'],
  readRollout: (manifest) => ({
    mode: 'rolling',
    ...replicaCounts(manifest),
    manner: `in a ${manifest.spec?.strategy?.blueGreen ? 'blue-green' : 'canary'} update, which may wait to be promoted`,
    ...holdOf(manifest),
  }),
};
