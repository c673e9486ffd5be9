import type { WorkloadManifest } from '../../model/kubernetes/manifest';
import { replicaCounts, type OwnerAdapter } from '../adapter';

function holdOf({ metadata: { name }, spec }: WorkloadManifest): string | null {
  if (spec?.paused) return `The DeploymentConfig is paused. To resume it, run "oc rollout resume dc/${name}".`;
  // No list at all means the default trigger, and an empty list means none.
  if (!spec?.triggers || spec.triggers.some(({ type }) => type === 'ConfigChange')) return null;
  return `It has no ConfigChange trigger, so no pod is replaced until you run "oc rollout latest dc/${name}".`;
}

export const deploymentConfig: OwnerAdapter = {
  apiVersion: 'apps.openshift.io/v1',
  kind: 'DeploymentConfig',
  custom: true,
  templatePath: ['spec', 'template'],
  readRollout: (manifest) => ({
    mode: manifest.spec?.strategy?.type === 'Recreate' ? 'recreate' : 'rolling',
    ...replicaCounts(manifest),
    hold: holdOf(manifest),
  }),
};
