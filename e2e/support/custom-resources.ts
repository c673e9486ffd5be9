import { existsSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import type { Lab } from '../../lab/lab';
import { apply, read } from './manifests';

type Fields = Record<string, unknown>;

const REAL_CRDS = new URL('../../../shared/data/crds/', import.meta.url);
const SERVED_WITHIN_MS = 90_000;

export interface CustomKind {
  apiVersion: string;
  kind: string;
}

function namesOf({ apiVersion, kind }: CustomKind): { group: string; version: string; plural: string } {
  const [group = '', version = ''] = apiVersion.split('/');
  return { group, version, plural: kind.toLowerCase().replace(/(?<=s|ch)$/, 'e') + 's' };
}

/** What kubectl calls the kind. */
export function resourceName(kind: CustomKind): string {
  const { group, plural } = namesOf(kind);
  return `${plural}.${group}`;
}

function realCrd(kind: CustomKind): string | undefined {
  const files = ['.yaml', '.yaml.gz', '.STANDIN.yaml'].map((ending) => new URL(resourceName(kind) + ending, REAL_CRDS));
  const file = files.find(existsSync);
  return file && (file.pathname.endsWith('.gz') ? gunzipSync(readFileSync(file)) : readFileSync(file)).toString();
}

function schemalessCrd(kind: CustomKind): string {
  const { group, version, plural } = namesOf(kind);
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  return JSON.stringify({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    // A group under k8s.io must have this annotation.
    metadata: { name: resourceName(kind), annotations: { 'api-approved.kubernetes.io': 'unapproved, for tests' } },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind: kind.kind, plural },
      versions: [{ name: version, served: true, storage: true, schema, subresources: { status: {} } }],
    },
  });
}

/**
 * `kubectl wait --for=condition=Established` will not do: it fails at once on a CRD that has no conditions yet, and
 * may return before discovery names the kind.
 */
export async function untilServed(lab: Lab, kinds: CustomKind[]): Promise<void> {
  const deadline = Date.now() + SERVED_WITHIN_MS;
  for (; ; await setTimeout(200)) {
    try {
      await lab.kubectl(['get', [...new Set(kinds.map(resourceName))].join(','), '-o', 'name']);
      return;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Each kind's real CRD where ../shared/data has it, and otherwise one with no schema. Resolves to their removal. */
export async function installCrds(lab: Lab, kinds: CustomKind[]): Promise<() => Promise<unknown>> {
  if (!existsSync(REAL_CRDS)) {
    process.stderr.write('NOT CHECKED against the real CRDs: ../shared/data/crds is not beside this repository.\n');
  }
  const crds = new Map(kinds.map((kind) => [`crd/${resourceName(kind)}`, realCrd(kind) ?? schemalessCrd(kind)]));
  await lab.kubectl(['apply', '--server-side', '--validate=false', '-f', '-'], {
    input: `---\n${[...crds.values()].join('\n---\n')}`,
  });
  await untilServed(lab, kinds);
  return () => lab.kubectl(['delete', ...crds.keys()]);
}

/** Creates the object, and gives the metadata for what it is to own. */
export async function createOwner(
  lab: Lab,
  namespace: string,
  object: CustomKind & { metadata: { name: string } },
  controller = true,
): Promise<{ ownerReferences: Fields[] }> {
  const { apiVersion, kind, metadata } = object;
  await apply(lab, namespace, [{ ...object }]);
  const { uid } = (await read(lab, namespace, `${resourceName(object)}/${metadata.name}`)).metadata;
  return { ownerReferences: [{ apiVersion, kind, name: metadata.name, uid, controller }] };
}
