import { basename } from 'node:path';

// What a file is for, going by its name.

export const KUSTOMIZATIONS = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

const TEMPLATE = /\.(?:j2|jinja2?|tpl|tmpl|gotmpl|tftpl|template|jsonnet|libsonnet|cue)$/i;

export function isKustomization(name: string): boolean {
  return KUSTOMIZATIONS.includes(basename(name));
}

/** The source of a program that prints manifests, or anything else. */
export function isTemplate(name: string): boolean {
  return TEMPLATE.test(name);
}

export function isTerraformJson(name: string): boolean {
  return /\.(?:tf|tofu|tfvars)\.json$/i.test(name);
}
