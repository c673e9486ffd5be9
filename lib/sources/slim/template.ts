import { createHash } from 'node:crypto';
import { canonicalJson } from '../../model/collections/json';
import type { ContainerManifest, TemplateManifest } from '../../model/kubernetes/manifest';
import type { Template } from '../../model/kubernetes/records';
import { allContainers, slimPodSpec } from './pod-spec';
import { settingsOf } from './settings';
import { slimTraits } from './traits';

/** A full version (1.4.2), a commit or a date. By convention these name one build for good; "1.4" and "stable" move. */
const FIXED_TAG = /\d\.\d+\.\d|(?<![a-z])[0-9a-f]{7,}(?![a-z])|\d{4}-\d\d-\d\d/;

function floats({ image, imagePullPolicy }: ContainerManifest): boolean {
  if (!image || image.includes('@')) return false;
  const tag = /:([^/:]+)$/.exec(image)?.[1] ?? 'latest';
  const policy = imagePullPolicy ?? (tag === 'latest' ? 'Always' : 'IfNotPresent');
  return policy === 'Always' && !FIXED_TAG.test(tag);
}

function withoutProbes(container: ContainerManifest): ContainerManifest {
  return { ...container, startupProbe: undefined, livenessProbe: undefined, readinessProbe: undefined };
}

function fingerprint({ metadata, spec }: TemplateManifest): string {
  const rest = {
    // A ReplicaSet's template is its Deployment's plus this label.
    labels: { ...metadata?.labels, 'pod-template-hash': undefined },
    annotations: { ...metadata?.annotations },
    spec: {
      ...spec,
      containers: spec.containers.map(withoutProbes),
      initContainers: spec.initContainers?.map(withoutProbes),
    },
  };
  return createHash('sha256').update(canonicalJson(rest)).digest('base64url').slice(0, 16);
}

export function slimTemplate(template: TemplateManifest): Template {
  const floating = allContainers(template.spec).filter(floats);
  return {
    ...slimPodSpec(template.spec, slimTraits(template)),
    fingerprint: fingerprint(template),
    settings: settingsOf(template),
    floatingImages: [...new Set(floating.map(({ image }) => image ?? ''))],
  };
}
