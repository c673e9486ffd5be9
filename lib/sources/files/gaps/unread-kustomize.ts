import { dirname, resolve } from 'node:path';
import { keyWithProbes } from '../../../formats/probe-detection';
import type { Gap } from '../../../model/api/status';
import { unreadIn } from './file-gap';
import { isKustomization, KUSTOMIZATIONS } from '../read/file-roles';
import { PATCH_LISTS, type KustomizePatch } from '../overlays/kustomize-patches';
import type { ManifestFile } from '../read/manifest-file';
import type { PathFilter } from '../read/path-filter';

const ADVICE = 'so audit the output of "kustomize build"';
const RESOURCE_LISTS = ['resources', 'bases', 'components'];

export const CHANGES_PROBES = `it changes probes or ports, and patches are not applied, ${ADVICE}`;

function patchGap(patch: KustomizePatch, byPath: Map<string, ManifestFile>, pathFilter: PathFilter): Gap | [] {
  const own = byPath.get(patch.path);
  if (own)
    return patch.affectsProbes ? unreadIn(own.name, { line: null, reason: CHANGES_PROBES }, 'the Kustomize patch') : [];
  // A kustomization that lies above the given paths was not asked for.
  const lister = byPath.get(patch.kustomization);
  if (!lister || (patch.file && pathFilter.isExcluded(resolve(dirname(lister.name), patch.file)))) return [];
  const isMissing = patch.file !== null && patch.path === '';
  if (!isMissing && !patch.affectsProbes) return [];
  const problem = { line: patch.line, reason: isMissing ? 'there is no such file' : CHANGES_PROBES };
  return unreadIn(lister.name, problem, patch.file ? `the patch ${patch.file}` : 'an inline patch');
}

function kustomizationGaps(file: ManifestFile, isAccountedFor: (resource: string) => boolean): Gap[] {
  return file.reading.entries.flatMap(({ manifest, lineOf }) => {
    const gap = (key: string, reason: string): Gap =>
      unreadIn(file.name, { line: lineOf([key]), reason: `${reason}, ${ADVICE}` }, `"${key}"`);
    // A remote resource is not quoted, since its URL may hold a token.
    const absent = RESOURCE_LISTS.filter((key) =>
      [manifest[key]].flat().some((resource) => typeof resource === 'string' && !isAccountedFor(resource)),
    );
    const rest = Object.entries(manifest).filter(([key]) => ![...PATCH_LISTS, 'helmCharts'].includes(key));
    const changing = keyWithProbes(Object.fromEntries(rest), { inStrings: true });
    return [
      ...absent.map((key) => gap(key, 'it lists a resource that is remote or outside the given paths')),
      ...(manifest.helmCharts ? [gap('helmCharts', 'charts are not rendered')] : []),
      ...(changing ? [gap(changing, 'it sets probes, and is not applied')] : []),
    ];
  });
}

/** What Kustomize would bring in or change, and the files do not show. */
export function unreadKustomize(
  files: readonly ManifestFile[],
  patches: readonly KustomizePatch[],
  pathFilter: PathFilter,
): Gap[] {
  const kustomizations = files.filter(({ name }) => isKustomization(name));
  if (kustomizations.length + patches.length === 0) return [];
  const byPath = new Map(files.map((file) => [file.path, file]));
  // A folder counts only with its kustomization: `..` holds an overlay whether or not the base there was given.
  const places = new Set([
    ...files.flatMap(({ name, path }) => [resolve(name), path]),
    ...kustomizations.flatMap(({ name, path }) => [dirname(resolve(name)), dirname(path)]),
  ]);
  return [
    ...patches.flatMap((patch) => patchGap(patch, byPath, pathFilter)),
    ...kustomizations.flatMap((file) =>
      kustomizationGaps(file, (resource) => {
        const path = resolve(dirname(file.name), resource);
        const isExcluded = [path, ...KUSTOMIZATIONS.map((name) => resolve(path, name))].some(pathFilter.isExcluded);
        return isExcluded || places.has(path) || places.has(resolve(dirname(file.path), resource));
      }),
    ),
  ];
}
