import { valueAt } from '../../model/json';
import type { TemplateManifest, WorkloadManifest } from '../../model/manifest';
import type { Rollout, WorkloadRecord } from '../../model/records';
import type { OwnerAdapter } from '../../owners/adapter';
import { readMetadata } from './metadata';
import { slimTemplate } from './template';

const NO_ROLLOUT: Omit<Rollout, 'observedGeneration'> = {
  mode: 'new-pods-only',
  replicas: null,
  readyReplicas: 0,
  allAtOnce: false,
  partition: 0,
  revision: null,
};

/** Null for an object with no pod template: operators keep whatever they like in a ControllerRevision. */
export function slimWorkload(adapter: OwnerAdapter, manifest: WorkloadManifest): WorkloadRecord | null {
  if (!Array.isArray(valueAt(manifest, [...adapter.templatePath, 'spec', 'containers']))) return null;
  const generation = manifest.metadata.generation ?? 0;
  return {
    type: 'workload',
    ...readMetadata(adapter, manifest),
    generation,
    sequence:
      manifest.revision ?? (Number(manifest.metadata.annotations?.['deployment.kubernetes.io/revision']) || null),
    template: slimTemplate(valueAt(manifest, adapter.templatePath) as TemplateManifest),
    rollout: {
      ...NO_ROLLOUT,
      observedGeneration: manifest.status?.observedGeneration ?? generation,
      ...adapter.readRollout(manifest),
    },
  };
}
