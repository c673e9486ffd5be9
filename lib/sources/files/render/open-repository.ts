import { basename } from 'node:path';
import { isHcl } from '../../../formats/registry';
import { groupBy } from '../../../model/collections/some';
import type { ManifestFile } from '../read/manifest-file';
import type { PathFilter } from '../read/path-filter';
import { Checkout, isInside } from './checkout';
import type { GivenPaths } from './given-paths';
import { markersFor } from './markers';
import { Repository } from './repository';

export interface RenderOptions {
  given: GivenPaths;
  pathFilter: PathFilter;
  /** The real paths of `--values`. */
  values: readonly string[];
}

export function openAt(
  root: string,
  found: ManifestFile[],
  options: RenderOptions,
  earlier?: Repository,
): Promise<Repository> {
  const { given, pathFilter, values } = options;
  const files = found.filter(({ name }) => !isHcl(basename(name)));
  const isExcluded = (path: string): boolean => pathFilter.isExcluded(given.nameOf(path));
  const isListed = (folder: string): boolean => given.real.some((path) => isInside(path, folder));
  const markers = markersFor(new Checkout(root, []), files, given).filter((path) => !isExcluded(path));
  return Repository.open({ root, files, markers, values, isExcluded, isListed }, earlier);
}

/** Renders all that some files deploy, for each checkout that they are in. */
export function openRepositories(
  files: readonly ManifestFile[],
  options: RenderOptions,
  earlier: readonly Repository[],
): Promise<Repository[]> {
  const rootOf = ({ name }: ManifestFile): string => options.given.rootOf(name);
  return Promise.all(
    groupBy(files, rootOf).map((own) => {
      const root = rootOf(own[0]);
      return openAt(
        root,
        own,
        options,
        earlier.find((each) => each.root === root),
      );
    }),
  );
}
