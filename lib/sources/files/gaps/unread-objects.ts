import { basename } from 'node:path';
import type { Entry } from '../../../formats/format';
import { isHclEntry } from '../../../formats/hcl/hcl-entry';
import { keyWithProbes } from '../../../formats/probe-detection';
import { listAt, valueAt, type JsonObject } from '../../../model/collections/json';
import type { Gap } from '../../../model/api/status';
import { unreadIn } from './file-gap';
import { isDumped } from '../read/kind-of';
import type { ManifestFile } from '../read/manifest-file';
import { ownerKindOf } from '../render/owners/owned-targets';

const GENERATED = 'its generators are not run, so pipe the output of "argocd appset generate -o yaml" to "-f -"';
const SCHEMA_KEYS = ['$schema', 'openapi', 'swagger'];

export interface UnreadOptions {
  namespaces: readonly string[];
  /** A dump that has pods or workloads shows what its custom resources made. */
  hasDumpedWorkloads: boolean;
}

/** A Kyverno policy that neither mutates nor generates names probes only to ask for them. */
function onlyValidates(policy: JsonObject): boolean {
  const rules = valueAt(policy, ['spec', 'rules']);
  const isKyverno = typeof policy.apiVersion === 'string' && policy.apiVersion.startsWith('kyverno.io/');
  return isKyverno && Array.isArray(rules) && rules.every((rule) => valueAt(rule, ['validate']));
}

/** A helm-unittest suite names probes only to check what its chart renders. */
function isChartTest(manifest: JsonObject): boolean {
  const tests = listAt(manifest, ['tests']);
  return tests.length > 0 && tests.every((test) => valueAt(test, ['asserts']));
}

/** The folders that any other one deploys are found and rendered by themselves. */
function shapesWorkloads(applicationSet: JsonObject): boolean {
  const spec = valueAt(applicationSet, ['spec', 'template', 'spec']);
  const sources = [valueAt(spec, ['source']), ...listAt(spec, ['sources'])];
  return sources.some((source) => ['chart', 'helm', 'kustomize', 'plugin'].some((key) => valueAt(source, [key])));
}

function whyObjectUnread(object: JsonObject): string | null {
  if (object.kind === 'CustomResourceDefinition' || onlyValidates(object)) return null;
  if (object.kind === 'ApplicationSet' && shapesWorkloads(object)) return GENERATED;
  const holdsProbes = keyWithProbes({ ...object, metadata: null, status: null }, { inStrings: true }) !== undefined;
  return holdsProbes
    ? 'it has probes outside any pod template that Probedeck reads, so audit the pods that it creates'
    : null;
}

/** Something with no kind: a chart's values, or a JSON patch that no kustomization lists. */
function looseGap({ name }: ManifestFile, { manifest, lineOf }: Entry): Gap | [] {
  if (SCHEMA_KEYS.some((key) => key in manifest) || isChartTest(manifest)) return [];
  const isOperation = 'op' in manifest && 'path' in manifest;
  // Other JSON has probes only as data, as a saved report of this audit does.
  if (!isOperation && /\.json$/i.test(name) && !basename(name).includes('values')) return [];
  const key = keyWithProbes(manifest, { inStrings: isOperation || basename(name).includes('helmfile') });
  const advice = name.includes('values') ? 'give it with --values' : 'audit the manifests that are generated from it';
  const reason = `it has probes outside any Kubernetes object, so ${advice}`;
  return key === undefined ? [] : unreadIn(name, { line: lineOf([key]), reason });
}

/** The objects of a file that hold probes, and that are neither shown nor reported as broken. */
export function unreadObjects(file: ManifestFile, { namespaces, hasDumpedWorkloads }: UnreadOptions): Gap[] {
  const known = new Set(
    file.candidates.flatMap(({ entry, object, gap }) =>
      gap || (object && object.record.type !== 'owner') ? entry : [],
    ),
  );
  return file.reading.entries.flatMap((entry) => {
    const { manifest } = entry;
    if (known.has(entry) || (!isHclEntry(entry) && ownerKindOf(manifest))) return [];
    const { apiVersion, kind } = manifest;
    if (typeof kind !== 'string' || apiVersion === undefined) return looseGap(file, entry);
    const [name, namespace] = ['name', 'namespace'].map((key) => valueAt(manifest, ['metadata', key]));
    const isElsewhere = namespaces.length > 0 && typeof namespace === 'string' && !namespaces.includes(namespace);
    const reason = isElsewhere || (hasDumpedWorkloads && isDumped(manifest)) ? null : whyObjectUnread(manifest);
    const label = typeof name === 'string' ? `${kind} ${name}` : kind;
    return reason ? unreadIn(file.name, { line: entry.lineOf([]), reason }, label) : [];
  });
}
