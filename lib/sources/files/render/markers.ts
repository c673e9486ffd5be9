import { basename, join } from 'node:path';
import { stringAt } from '../../../model/collections/json';
import { isKustomization } from '../read/file-roles';
import type { ManifestFile } from '../read/manifest-file';
import { isInside, type Checkout } from './checkout';
import { foldersAbove } from './checkout-root';
import type { GivenPaths } from './given-paths';
import { CHART_FILE, isPartOfChart } from './helm/chart-files';
import { kustomizationIn, KustomizeFiles } from './kustomize/kustomize-files';

/** A Flux Kustomization may be saved as kustomization.yaml too. */
function isMarker({ name, stamp, reading }: ManifestFile): boolean {
  const isFlux = stringAt(reading.entries[0]?.manifest, ['apiVersion'])?.includes('fluxcd.io');
  return stamp !== null && (basename(name) === CHART_FILE || (isKustomization(name) && !isFlux));
}

/** A template, a values file or a patch that is given by itself stands for its chart or kustomization. */
function markersAbove(checkout: Checkout, folder: string, paths: readonly string[]): string[] {
  const [chart, kustomization] = [join(folder, CHART_FILE), kustomizationIn(checkout, folder)];
  if (checkout.isFile(chart) && paths.some((path) => isPartOfChart(folder, path))) return [chart];
  if (!kustomization) return [];
  const files = new KustomizeFiles(checkout);
  files.add(folder);
  const patches = new Set(files.patches.map(({ excerpt }) => excerpt.file));
  return paths.some((path) => patches.has(path)) ? [kustomization] : [];
}

/** The kustomizations and Chart.yaml files to start from. */
export function markersFor(checkout: Checkout, files: readonly ManifestFile[], given: GivenPaths): string[] {
  const paths = files.map(({ path }) => path);
  const above = new Set(given.real.flatMap(foldersAbove).filter((folder) => isInside(checkout.root, folder)));
  const own = files.filter(isMarker).map(({ name }) => given.placeOf(name));
  return [...new Set([...own, ...[...above].flatMap((folder) => markersAbove(checkout, folder, paths))])];
}
