import { valueAt } from '../../model/collections/json';
import type { TemplateManifest, WorkloadManifest } from '../../model/kubernetes/manifest';
import type { Rollout, Template, WorkloadRecord } from '../../model/kubernetes/records';
import type { OwnerAdapter } from '../../owners/adapter';
import { deployerOf } from '../../owners/tool-registry';
import { readMetadata } from './metadata';
import { slimTemplate } from './template';
import { silencesIn } from './traits';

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

const KINDS_WITH_DEADLINE = ['Deployment', 'Rollout'];
const DEFAULT_DEADLINE_SECONDS = 600;

function progressOf({ kind }: OwnerAdapter, { spec }: WorkloadManifest): WorkloadRecord['progress'] {
  const deadlineSeconds = spec?.progressDeadlineSeconds ?? DEFAULT_DEADLINE_SECONDS;
  const minReadySeconds = spec?.minReadySeconds ?? 0;
  const known = typeof deadlineSeconds === 'number' && typeof minReadySeconds === 'number';
  return known && KINDS_WITH_DEADLINE.includes(kind) ? { deadlineSeconds, minReadySeconds } : null;
}

function templateOf({ kind, templatePath }: OwnerAdapter, manifest: WorkloadManifest): Template {
  const template = slimTemplate(valueAt(manifest, templatePath) as TemplateManifest);
  const retired = kind === 'ReplicaSet' && manifest.spec?.replicas === 0 && manifest.metadata.ownerReferences?.length;
  return retired || kind === 'ControllerRevision' ? { ...template, traits: null } : template;
}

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
    template: lender ? NO_TEMPLATE : templateOf(adapter, manifest),
    templateRef: lender
      ? { ...base.ref, apiVersion: lender.apiVersion, kind: lender.kind, name: lender.name, uid: '' }
      : null,
    deployer: deployerOf(manifest, base.ref),
    locked: adapter.lock?.(manifest) ?? null,
    silences: silencesIn(manifest.metadata.annotations),
    progress: progressOf(adapter, manifest),
    rollout: {
      ...NO_ROLLOUT,
      observedGeneration: Number.isNaN(observed) ? generation : observed,
      ...adapter.readRollout(manifest),
    },
  };
}
