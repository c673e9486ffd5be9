import { readFile, realpath, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { mentionsProbes } from '../../../formats/probe-detection';
import { DEFAULT_FORMAT } from '../../../formats/registry';
import { valueAt } from '../../../model/collections/json';
import { decodeText } from '../../text';
import { KUSTOMIZATIONS } from '../read/file-roles';
import { containersPatchedBy, type PatchedContainer } from './patched-containers';
import type { Candidate } from '../read/read-objects';

export const PATCH_LISTS = ['patches', 'patchesStrategicMerge', 'patchesJson6902'];
const MAX_BYTES = 2 ** 22;

export interface KustomizePatch {
  /** The path of the kustomization that lists it, and the line of the list. */
  kustomization: string;
  line: number;
  /** As it is listed. Null for one that is written in the kustomization itself. */
  file: string | null;
  /** With every link followed. Empty where there is no file. */
  path: string;
  containers: PatchedContainer[];
  /** It may also do so in a custom resource, or in a container that it adds. */
  affectsProbes: boolean;
}

/** Its errors are reported where it is read as one of the files. */
async function textOf(path: string): Promise<string> {
  const info = await stat(path).catch(() => null);
  return info?.isFile() && info.size <= MAX_BYTES ? readFile(path).then(decodeText, () => '') : '';
}

async function readPatch(kustomization: string, line: number, listed: unknown): Promise<KustomizePatch | []> {
  const given = valueAt(listed, ['path']) ?? valueAt(listed, ['patch']) ?? listed;
  if (typeof given !== 'string') return [];
  // patchesStrategicMerge takes a file's name or a patch's text in the same place.
  const path = await realpath(resolve(dirname(kustomization), given)).catch(() => '');
  const file = path || !/[:\n]/.test(given) ? given : null;
  const text = path ? await textOf(path) : given;
  const containers = await containersPatchedBy(text, valueAt(listed, ['target']));
  return { kustomization, line, file, path, containers, affectsProbes: containers.length > 0 || mentionsProbes(text) };
}

async function patchesListedIn(path: string): Promise<KustomizePatch[]> {
  const { entries } = await DEFAULT_FORMAT.read(await textOf(path));
  const patches = entries.flatMap(({ manifest, lineOf }) =>
    PATCH_LISTS.flatMap((list) => [manifest[list] ?? []].flat().map((patch) => readPatch(path, lineOf([list]), patch))),
  );
  return (await Promise.all(patches)).flat();
}

/** The patches that a kustomization beside or above these files lists, whether or not it was asked for itself. */
export async function findPatches(paths: readonly string[]): Promise<KustomizePatch[]> {
  const folders = new Set<string>();
  for (const path of paths) for (let at = dirname(path); !folders.has(at); at = dirname(at)) folders.add(at);
  const patches: KustomizePatch[][] = [];
  for (const folder of folders)
    patches.push(...(await Promise.all(KUSTOMIZATIONS.map((name) => patchesListedIn(join(folder, name))))));
  return patches.flat();
}

/** Detects an object that repeats the name of a more complete one. Either of the two may leave its namespace out. */
export function patchDetector(candidates: readonly Candidate[]): (candidate: Candidate) => boolean {
  const mostComplete = new Map<string, number>();
  for (const { label, namespace, completeness } of candidates) {
    for (const key of [label, `${namespace}/${label}`])
      mostComplete.set(key, Math.max(completeness, mostComplete.get(key) ?? 0));
  }
  return ({ label, namespace, completeness }) => {
    const keys = namespace === 'default' ? [label] : [`${namespace}/${label}`, `default/${label}`];
    return keys.some((key) => (mostComplete.get(key) ?? 0) > completeness);
  };
}
