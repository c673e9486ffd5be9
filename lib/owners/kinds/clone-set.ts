import type { WorkloadManifest } from '../../model/kubernetes/manifest';
import { replicaCounts, type OwnerAdapter } from '../adapter';

function holdOf({ spec }: WorkloadManifest): string | null {
  const { paused, partition } = spec?.updateStrategy ?? {};
  if (paused) return 'The CloneSet is paused. To resume it, clear spec.updateStrategy.paused.';
  if (!parseInt(String(partition))) return null;
  return `Its partition of ${partition} keeps pods on the old template. To update them, lower spec.updateStrategy.partition.`;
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
      ? `CloneSet ${metadata.name} updates pods in place only, and a probe cannot be changed in place. Set its spec.updateStrategy.type to InPlaceIfPossible first.`
      : null,
};
