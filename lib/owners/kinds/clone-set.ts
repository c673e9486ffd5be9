import type { WorkloadManifest } from '../../model/kubernetes/manifest';
import { replicaCounts, type OwnerAdapter } from '../adapter';

function holdOf({ spec }: WorkloadManifest): string | null {
  const { paused, partition } = spec?.updateStrategy ?? {};
  if (paused) return 'The CloneSet is paused: clear spec.updateStrategy.paused to move it on.';
  if (!parseInt(String(partition))) return null;
  return `Its partition of ${partition} keeps pods on the old template: lower spec.updateStrategy.partition to reach them.`;
}

export const cloneSet: OwnerAdapter = {
  apiVersion: 'apps.kruise.io/v1alpha1',
  kind: 'CloneSet',
  custom: true,
  templatePath: ['spec', 'template'],
  readRollout: (manifest) => ({
    mode: 'rolling',
    ...replicaCounts(manifest),
    hold: holdOf(manifest),
  }),
  lock: ({ metadata, spec }) =>
    spec?.updateStrategy?.type === 'InPlaceOnly'
      ? `CloneSet ${metadata.name} updates in place only, which a probe cannot be. Set its spec.updateStrategy.type to InPlaceIfPossible first.`
      : null,
};
