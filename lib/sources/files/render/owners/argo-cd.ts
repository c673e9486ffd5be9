import { join } from 'node:path';
import { listAt, stringAt, valueAt } from '../../../../model/collections/json';
import { excerptsInText } from '../excerpt';
import { CHART_FILE } from '../helm/chart-files';
import { chartIn, valuesInFile, type Values } from '../helm/chart-source';
import { kustomizationIn } from '../kustomize/kustomize-files';
import { isRemote } from '../kustomize/references';
import { RenderError } from '../render-error';
import type { Chart, Kustomization, Owner } from '../target';
import { excerptsAt, folderAt, NOT_HERE, overlayOf, pick, remoteChart, specOf } from './owner-parts';
import type { OwnerContext, SourceReader } from './owner-parts';

/** `$name/…` is in the source that has this `ref`, and `/…` at the top of the repository. */
function valuesFileOf(name: string, folder: string, owner: Owner, { checkout, isOwnUrl }: OwnerContext): string {
  const [, ref, rest = ''] = /^\$([\w-]+)\/(.*)/.exec(name) ?? [];
  const sources = listAt(owner.object.entry.manifest, ['spec', 'sources']);
  const source = sources.find((each) => stringAt(each, ['ref']) === ref);
  if (isRemote(name) || (ref && !(source && isOwnUrl(stringAt(source, ['repoURL'])))))
    throw new RenderError(`one of its valueFiles is not in this checkout, ${NOT_HERE}`);
  return ref ? join(checkout.root, rest) : join(name.startsWith('/') ? checkout.root : folder, name);
}

/** With `valuesObject`, `values` is ignored. */
function inlineValues(owner: Owner): Values {
  const object = valueAt(specOf(owner), ['helm', 'valuesObject']);
  const text = stringAt(specOf(owner), ['helm', 'values']);
  return text && !object
    ? { text, layers: excerptsAt(owner, ['helm', 'values']).flatMap(excerptsInText) }
    : { text: JSON.stringify(object ?? {}), layers: excerptsAt(owner, ['helm', 'valuesObject']) };
}

/** As Argo CD does, it escapes each comma but those of a list. */
function flagFor(parameter: unknown): string {
  const value = String(valueAt(parameter, ['value']) ?? '');
  const escaped = /^\{.*\}$/s.test(value) ? value : value.replace(/(?<!\\),/g, '\\,');
  return `--set${valueAt(parameter, ['forceString']) ? '-string' : ''}=${stringAt(parameter, ['name'])}=${escaped}`;
}

function chartOf(folder: string, owner: Owner, context: OwnerContext): Chart {
  const { checkout } = context;
  const helm = valueAt(specOf(owner), ['helm']);
  if (listAt(helm, ['fileParameters']).length > 0) throw new RenderError(`it has fileParameters, ${NOT_HERE}`);
  const files = listAt(helm, ['valueFiles'])
    .map((name) => valuesFileOf(String(name), folder, owner, context))
    .filter((path) => checkout.isFile(path) || !valueAt(helm, ['ignoreMissingValueFiles']));
  const kubeVersion = stringAt(helm, ['kubeVersion']);
  const flags = [
    ...listAt(helm, ['parameters']).map(flagFor),
    ...listAt(helm, ['apiVersions']).map((version) => `--api-versions=${String(version)}`),
    ...(kubeVersion ? [`--kube-version=${kubeVersion}`] : []),
    ...(valueAt(helm, ['skipSchemaValidation']) ? ['--skip-schema-validation'] : []),
  ];
  const values = [...files.map((path) => valuesInFile(checkout, path)), inlineValues(owner)];
  return { ...chartIn(checkout, folder, stringAt(helm, ['releaseName']) ?? owner.name, values), flags };
}

/** "old=new:tag", "name:tag" or "name@digest" */
function imageOf(text: unknown): unknown {
  const [, old, name, newTag, digest] = /^(?:([^=@]+)=)?([^=@]+?)(?::([\w.-]+))?(?:@(.+))?$/.exec(String(text)) ?? [];
  return { name: old ?? name, newName: name, newTag, digest };
}

function kustomizationOf(folder: string, owner: Owner): Kustomization {
  const options = valueAt(specOf(owner), ['kustomize']);
  const overlay = overlayOf(owner, ['kustomize'], {
    ...pick(options, ['namespace', 'namePrefix', 'nameSuffix', 'commonLabels', 'commonAnnotations', 'components']),
    images: listAt(options, ['images']).map(imageOf),
    replicas: listAt(options, ['replicas']).map((each) => ({
      name: valueAt(each, ['name']),
      count: Number(valueAt(each, ['count'])),
    })),
  });
  return { type: 'kustomization', folder, overlay, variables: null };
}

export const readApplication: SourceReader = (owner, context) => {
  const { checkout, isOwnUrl } = context;
  const spec = specOf(owner);
  const [chart, path] = ['chart', 'path'].map((key) => stringAt(spec, [key]));
  if (chart) throw remoteChart(chart);
  if (!path && stringAt(spec, ['ref'])) return null;
  const folder = isOwnUrl(stringAt(spec, ['repoURL'])) && folderAt(checkout, path ?? '.');
  if (!folder) throw new RenderError(`its source is not in this checkout, ${NOT_HERE}`);
  if (valueAt(spec, ['plugin'])) throw new RenderError(`it uses a plugin, which is not run, ${NOT_HERE}`);
  const namespace = stringAt(owner.object.entry.manifest, ['spec', 'destination', 'namespace']);
  const isPlain = Boolean(valueAt(spec, ['directory']));
  if (!isPlain && kustomizationIn(checkout, folder) && !valueAt(spec, ['helm']))
    return { source: kustomizationOf(folder, owner), namespace };
  if (!isPlain && checkout.isFile(join(folder, CHART_FILE)))
    return { source: chartOf(folder, owner, context), namespace };
  if (context.isListed(folder)) return null;
  throw new RenderError(`it deploys the manifests in ${checkout.nameOf(folder)}, so add that folder with -f`);
};
