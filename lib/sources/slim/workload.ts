import { valueAt } from '../../model/json';
import type { TemplateManifest, WorkloadManifest } from '../../model/manifest';
import type { Rollout, WorkloadRecord } from '../../model/records';
import type { OwnerAdapter } from '../../owners/adapter';
import { deployerOf } from '../../owners/tool-registry';
import { readMetadata } from './metadata';
import { slimTemplate } from './template';

const NO_ROLLOUT: Omit<Rollout, 'observedGeneration'> = {
  mode: 'new-pods-only',
  replicas: null,
  readyReplicas: 0,
  allAtOnce: false,
  partition: 0,
  revision: null,
  manner: null,
  hold: null,
};
const NO_TEMPLATE = slimTemplate({ spec: { containers: [] } });

/** Null for an object with no pod template: operators keep whatever they like in a ControllerRevision. */
export function slimWorkload(adapter: OwnerAdapter, manifest: WorkloadManifest): WorkloadRecord | null {
  const hasTemplate = Array.isArray(valueAt(manifest, [...adapter.templatePath, 'spec', 'containers']));
  const lender = manifest.spec?.workloadRef;
  if (!hasTemplate && !lender) return null;
  const base = readMetadata(adapter, manifest);
  const generation = manifest.metadata.generation ?? 0;
  // Argo Rollouts writes it as a string.
  const observed = Number(manifest.status?.observedGeneration ?? generation);
  return {
    type: 'workload',
    ...base,
    generation,
    sequence:
      manifest.revision ?? (Number(manifest.metadata.annotations?.['deployment.kubernetes.io/revision']) || null),
    template: lender ? NO_TEMPLATE : slimTemplate(valueAt(manifest, adapter.templatePath) as TemplateManifest),
    templateRef: lender
      ? { ...base.ref, apiVersion: lender.apiVersion, kind: lender.kind, name: lender.name, uid: '' }
      : null,
    deployer: deployerOf(manifest, base.ref),
    locked: adapter.lock?.(manifest) ?? null,
    rollout: {
      ...NO_ROLLOUT,
      observedGeneration: Number.isNaN(observed) ? generation : observed,
      ...adapter.readRollout(manifest),
    },
  };
}
