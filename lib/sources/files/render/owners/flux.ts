import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { isJsonObject, listAt, stringAt, valueAt } from '../../../../model/collections/json';
import { chartIn, valuesInFile } from '../helm/chart-source';
import { kustomizationIn } from '../kustomize/kustomize-files';
import { RenderError } from '../render-error';
import type { Owner, Variables } from '../target';
import { dataOf, folderIn, referredTo } from './flux-references';
import { valuesFrom } from './flux-values';
import {
  excerptsAt,
  NOT_HERE,
  overlayOf,
  pick,
  remoteChart,
  specOf,
  type OwnerContext,
  type SourceReader,
} from './owner-parts';

/** Flux shortens a name that is too long for Helm. */
export function fluxReleaseName(ownName: string, spec: unknown): string {
  const [given, target] = ['releaseName', 'targetNamespace'].map((key) => stringAt(spec, [key]));
  const name = given ?? (target ? `${target}-${ownName}` : ownName);
  return name.length > 53
    ? `${name.slice(0, 40)}-${createHash('sha256').update(name).digest('hex').slice(0, 12)}`
    : name;
}

export const readHelmRelease: SourceReader = (owner, context) => {
  const { checkout } = context;
  const spec = specOf(owner);
  const chartRef = valueAt(spec, ['chartRef']);
  const chartSpec = chartRef
    ? valueAt(referredTo(chartRef, owner, context)?.entry.manifest, ['spec'])
    : valueAt(spec, ['chart', 'spec']);
  const path = stringAt(chartSpec, ['chart']);
  const folder = path && folderIn(valueAt(chartSpec, ['sourceRef']), path, owner, context);
  if (!folder) throw remoteChart(path ?? stringAt(chartRef, ['name']) ?? owner.name);
  const files = listAt(chartSpec, ['valuesFiles'])
    .map((name) => join(checkout.root, String(name)))
    .filter((file) => checkout.isFile(file) || !valueAt(chartSpec, ['ignoreMissingValuesFiles']));
  const { values, ...fromReferences } = valuesFrom(owner, context);
  const postRenderers = listAt(spec, ['postRenderers']).flatMap(
    (each, index) =>
      overlayOf(owner, ['postRenderers', String(index), 'kustomize'], pick(valueAt(each, ['kustomize']), ['images'])) ??
      [],
  );
  const inline = { text: JSON.stringify(valueAt(spec, ['values']) ?? {}), layers: excerptsAt(owner, ['values']) };
  const all = [...files.map((file) => valuesInFile(checkout, file)), ...values, inline];
  return {
    source: {
      ...chartIn(checkout, folder, fluxReleaseName(owner.name, spec), all, files.length === 0),
      ...fromReferences,
      postRenderers,
    },
    namespace: stringAt(spec, ['targetNamespace']) ?? owner.namespace,
  };
};

function variablesOf(owner: Owner, context: OwnerContext): Variables | null {
  const postBuild = valueAt(specOf(owner), ['postBuild']);
  if (!isJsonObject(postBuild)) return null;
  const sources = listAt(postBuild, ['substituteFrom']).map((reference) => {
    const object = referredTo(reference, owner, context);
    if (!object) return valueAt(reference, ['optional']) ? [] : undefined;
    // A Secret's values would be shown wherever they land.
    return object.entry.manifest.kind === 'ConfigMap' ? dataOf(object) : undefined;
  });
  const inline = Object.entries(isJsonObject(postBuild.substitute) ? postBuild.substitute : {});
  const values = new Map([
    ...sources.flatMap((data) => [...(data ?? [])]),
    ...inline.map(([name, value]) => [name, String(value)] as const),
  ]);
  return { values, isPartial: sources.includes(undefined) };
}

export const readFluxKustomization: SourceReader = (owner, context) => {
  const spec = specOf(owner);
  const folder = folderIn(valueAt(spec, ['sourceRef']), stringAt(spec, ['path']) ?? '.', owner, context);
  if (!folder) throw new RenderError(`its source is not in this checkout, ${NOT_HERE}`);
  const namespace = stringAt(spec, ['targetNamespace']);
  const overlay = overlayOf(owner, [], {
    ...pick(spec, ['namePrefix', 'nameSuffix', 'images', 'components']),
    namespace,
  });
  const variables = variablesOf(owner, context);
  if (!overlay && !variables && !kustomizationIn(context.checkout, folder) && context.isListed(folder)) return null;
  return { source: { type: 'kustomization', folder, overlay, variables }, namespace };
};
