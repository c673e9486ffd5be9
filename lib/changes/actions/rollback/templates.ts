import { digest } from '../../../inventory/identity';
import { valueAt, type JsonObject } from '../../../model/collections/json';
import type { Manifest, TemplateManifest } from '../../../model/kubernetes/manifest';
import type { Template } from '../../../model/kubernetes/records';

// What `kubectl rollout undo` takes from a ReplicaSet or a ControllerRevision.

export const TEMPLATE_PATH = ['spec', 'template'];

/** These stay as the Deployment has them. All its other annotations become those of the ReplicaSet. */
const KEPT_ANNOTATIONS = [
  'kubectl.kubernetes.io/last-applied-configuration',
  'deployment.kubernetes.io/revision',
  'deployment.kubernetes.io/revision-history',
  'deployment.kubernetes.io/desired-replicas',
  'deployment.kubernetes.io/max-replicas',
  'deprecated.deployment.rollback.to',
];

function without<Fields extends JsonObject>(fields: Fields | null | undefined, ...keys: string[]): Fields {
  return Object.fromEntries(Object.entries(fields ?? {}).filter(([key]) => !keys.includes(key))) as Fields;
}

function withoutHashLabel(template: TemplateManifest): TemplateManifest {
  const labels = without(template.metadata?.labels, 'pod-template-hash');
  return { ...template, metadata: { ...template.metadata, labels } };
}

/** A ControllerRevision holds a patch that replaces the template whole. */
export function templateInRevision(version: Manifest): TemplateManifest {
  const patch = valueAt(version, ['data', ...TEMPLATE_PATH]) as TemplateManifest | undefined;
  return patch ? without(patch, '$patch') : withoutHashLabel(valueAt(version, TEMPLATE_PATH) as TemplateManifest);
}

export function restorableAnnotations({ metadata }: Manifest): Record<string, string> {
  return without(metadata.annotations, ...KEPT_ANNOTATIONS);
}

/** The same for a workload and its revision. Older API servers write an empty creationTimestamp, and newer ones none. */
export function digestOfTemplate(template: unknown): string {
  const { metadata, spec } = withoutHashLabel(template as TemplateManifest);
  return digest([without(metadata, 'creationTimestamp'), spec]);
}

/** The fingerprint leaves the probes out. */
export function digestOfCached({ fingerprint, containers }: Template): string {
  return digest([fingerprint, containers.map(({ probes }) => probes)]);
}

export function digestOfAnnotation(value: unknown): string | null {
  return typeof value === 'string' ? digest(value) : null;
}
