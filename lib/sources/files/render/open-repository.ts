import { basename } from 'node:path';
import { isKustomization } from '../read/file-roles';
import { findFiles } from '../read/find-files';
import { loadFile, type ManifestFile } from '../read/manifest-file';
import { pathFilterOf } from '../read/path-filter';
import { rootFinder } from './checkout-root';
import { CHART_FILE } from './helm/chart-files';
import { Repository } from './repository';

/** Renders all that a folder of a checkout deploys. `values` are real paths. */
export async function openRepository(folder: string, values: readonly string[] = []): Promise<Repository> {
  const files: ManifestFile[] = [];
  for (const found of (await findFiles([folder], pathFilterOf([folder], []))).files) files.push(await loadFile(found));
  const markers = files.filter(({ name }) => isKustomization(name) || basename(name) === CHART_FILE);
  const root = rootFinder([folder])(`${folder}/${CHART_FILE}`);
  return Repository.open({ root, files, markers: markers.map(({ path }) => path), values, isExcluded: () => false });
}
