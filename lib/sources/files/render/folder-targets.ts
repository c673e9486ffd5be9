import { basename, dirname, join } from 'node:path';
import { stringAt } from '../../../model/collections/json';
import { waitForTimeSlice } from '../../time-slices';
import type { Checkout } from './checkout';
import { foldersAbove } from './checkout-root';
import { CHART_FILE, isEnvironmentValues, isPartOfChart, metadataOf } from './helm/chart-files';
import { chartIn, valuesInFile } from './helm/chart-source';
import { includedEnvironments } from './kustomize/included-environments';
import { asRenderError } from './render-error';
import { prepare } from './render-target';
import type { Run } from './run-program';
import type { Prepared, Target } from './target';

function releaseNameOf(checkout: Checkout, folder: string): string {
  const words = stringAt(metadataOf(checkout, folder), ['name'])?.match(/[a-z0-9]+/gi) ?? ['release'];
  return words.join('-').toLowerCase().slice(0, 53).replace(/-$/, '');
}

/** What a kustomization or a Chart.yaml makes when no Application or Flux object deploys it. */
function folderTarget(checkout: Checkout, marker: string, valuesFile?: string): Target {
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

/** The same target, read again. A chart stays the release that it was. */
export function sameFolderTarget(checkout: Checkout, { id, file, namespace, source }: Target): Target {
  if (!('release' in source)) return folderTarget(checkout, file);
  const marker = join(source.folder, CHART_FILE);
  const again = { ...folderTarget(checkout, marker, basename(file) === CHART_FILE ? undefined : file), id, namespace };
  return 'release' in again.source ? { ...again, source: { ...again.source, release: source.release } } : again;
}

/** A library chart and a component make nothing by themselves. */
function isPartOnly(checkout: Checkout, marker: string, { inputs }: Prepared): boolean {
  const fields = inputs.has(marker) ? checkout.yaml(marker).entries[0]?.manifest : undefined;
  return fields?.kind === 'Component' || fields?.type === 'library';
}

/** Those that no other includes. Any that include each other are kept, so that their error is shown. */
function outermost(all: ReadonlyMap<Target, Prepared>): Target[] {
  const partsOf = (target: Target): string[] => (all.get(target)?.parts ?? []).filter((path) => path !== target.file);
  const included = new Set([...all.keys()].flatMap(partsOf));
  const reached = new Set([...all.keys()].filter(({ file }) => !included.has(file)).flatMap(partsOf));
  return [...all.keys()].filter(({ file }) => !reached.has(file));
}

export interface FolderTargets {
  targets: Map<Target, Prepared>;
  /** Of all the markers, whether or not they are targets. */
  parts: string[];
}

/** A target for each marker that is an environment, and for each of the `files` that holds a chart's values for one. */
export async function findFolderTargets(
  checkout: Checkout,
  markers: readonly string[],
  files: readonly string[],
  run: Run,
): Promise<FolderTargets> {
  const all = new Map<Target, Prepared>();
  const parts = [...markers];
  for (const marker of markers) {
    await waitForTimeSlice();
    const target = folderTarget(checkout, marker);
    const prepared = prepare(target, checkout, run);
    parts.push(...prepared.parts);
    if (!isPartOnly(checkout, marker, prepared)) all.set(target, prepared);
  }
  const kept = new Set([
    ...outermost(all).map(({ file }) => file),
    ...[...all].flatMap(([{ source }, { inputs }]) =>
      'overlay' in source ? includedEnvironments(checkout, inputs) : [],
    ),
  ]);
  const targets = new Map([...all].filter(([{ file }]) => kept.has(file)));
  const charts = new Set(markers.flatMap((marker) => (basename(marker) === CHART_FILE ? dirname(marker) : [])));
  for (const file of charts.size > 0 ? files : []) {
    const folder = foldersAbove(file).find((each) => charts.has(each));
    if (!folder || !isPartOfChart(folder, file)) continue;
    parts.push(file);
    if (!isEnvironmentValues(folder, file) || !kept.has(join(folder, CHART_FILE)) || checkout.givenValues.length > 0)
      continue;
    const target = folderTarget(checkout, join(folder, CHART_FILE), file);
    targets.set(target, prepare(target, checkout, run));
  }
  return { targets, parts };
}
