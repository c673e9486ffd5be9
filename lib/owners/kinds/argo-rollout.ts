import type { WorkloadManifest } from '../../model/manifest';
import { replicaCounts, type OwnerAdapter } from '../adapter';

function holdOf({ metadata: { name, namespace = 'default' }, spec, status }: WorkloadManifest): string | null {
  const rollout = `${name} -n ${namespace}`;
  if (status?.abort)
    return `The Rollout was aborted: "kubectl argo rollouts retry rollout ${rollout}" starts it again.`;
  if (!spec?.paused && status?.phase !== 'Paused') return null;
  return `The Rollout is paused: "kubectl argo rollouts promote ${rollout}" moves it on.`;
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
    hold: holdOf(manifest),
  }),
};
