import { basename, dirname, join, relative, sep } from 'node:path';
import { stringAt } from '../../../model/collections/json';
import { isKustomization } from '../read/file-roles';
import type { Checkout } from './checkout';
import { CHART_FILE, metadataOf } from './helm/chart-files';
import { chartIn, valuesInFile } from './helm/chart-source';
import { asRenderError } from './render-error';
import type { Target } from './target';

/** values-prod.yaml, values.prod.yaml, prod-values.yaml, values/prod.yaml and envs/prod/values.yaml */
const ENVIRONMENT_VALUES =
  /^(?!(?:templates|charts|ci|crds|tests?|examples?)\/|values\.ya?ml$).*\bvalues(?:\b|_).*\.?ya?ml$/i;

/** Whether a file in a chart's folder holds the values of one environment. */
export function isEnvironmentValues(folder: string, path: string): boolean {
  return path.startsWith(folder + sep) && ENVIRONMENT_VALUES.test(relative(folder, path).replaceAll(sep, '/'));
}

function releaseNameOf(checkout: Checkout, folder: string): string {
  const name = stringAt(metadataOf(checkout, folder), ['name']) ?? '';
  return (
    name
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join('-') ?? 'release'
  )
    .slice(0, 53)
    .replace(/-$/, '');
}

/** A library chart and a component make nothing by themselves. */
export function isPartOnly(checkout: Checkout, file: string): boolean {
  try {
    const fields = checkout.yaml(file).entries[0]?.manifest;
    return isKustomization(file) ? !fields || fields.kind === 'Component' : fields?.type === 'library';
  } catch (error) {
    return !asRenderError(error);
  }
}

/** What a kustomization or a Chart.yaml makes when no Application or Flux object deploys it. */
export function folderTarget(checkout: Checkout, marker: string, valuesFile?: string): Target {
  const folder = dirname(marker);
  const file = valuesFile ?? marker;
  const environment = checkout.nameOf(valuesFile ?? folder);
  const target = { id: file, environment, root: checkout.root, file, owner: null, namespace: undefined };
  try {
    if (basename(marker) !== CHART_FILE)
      return { ...target, source: { type: 'kustomization', folder, overlay: null, variables: null } };
    const values = valuesFile ? [valuesInFile(checkout, valuesFile)] : [];
    return { ...target, source: chartIn(checkout, folder, releaseNameOf(checkout, folder), values) };
  } catch (error) {
    return { ...target, source: asRenderError(error) };
  }
}

/** The same target, read again. */
export function sameFolderTarget(checkout: Checkout, target: Target): Target {
  const { file, source } = target;
  const isValuesFile = 'folder' in source && source.type === 'chart' && basename(file) !== CHART_FILE;
  return isValuesFile ? folderTarget(checkout, join(source.folder, CHART_FILE), file) : folderTarget(checkout, file);
}
