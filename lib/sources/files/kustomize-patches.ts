import { readFile, realpath, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { DEFAULT_FORMAT } from '../../formats/registry';
import { valueAt } from '../../model/json';
import { decodeText } from '../text';
import type { Candidate } from './read-objects';

const NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];
const LISTS = ['patches', 'patchesStrategicMerge', 'patchesJson6902'];
const LARGEST_BYTES = 2 ** 22;

async function patchesListedIn(path: string): Promise<string[]> {
  const info = await stat(path).catch(() => null);
  if (!info?.isFile() || info.size > LARGEST_BYTES) return [];
  // What is wrong with it is told where it is read as one of the files.
  const { entries } = await DEFAULT_FORMAT.read(await readFile(path).then(decodeText, () => ''));
  const names = entries
    .flatMap(({ manifest }) => LISTS.flatMap((list) => manifest[list]))
    .map((patch) => valueAt(patch, ['path']) ?? patch)
    .filter((name) => typeof name === 'string');
  return Promise.all(names.map((name) => realpath(resolve(dirname(path), name)).catch(() => '')));
}

/** The files that a kustomization beside or above these lists as patches, whether or not it was asked for itself. */
export async function findPatches(paths: readonly string[]): Promise<Set<string>> {
  const folders = new Set<string>();
  for (const path of paths) for (let at = dirname(path); !folders.has(at); at = dirname(at)) folders.add(at);
  const patches = new Set<string>();
  for (const folder of folders) {
    const listed = await Promise.all(NAMES.map((name) => patchesListedIn(join(folder, name))));
    for (const patch of listed.flat()) patches.add(patch);
  }
  return patches;
}

/** Tells an object that repeats the name of a more complete one. Either of the two may leave its namespace out. */
export function patchDetector(candidates: readonly Candidate[]): (candidate: Candidate) => boolean {
  const wholest = new Map<string, number>();
  for (const { label, namespace, wholeness } of candidates) {
    for (const key of [label, `${namespace}/${label}`]) wholest.set(key, Math.max(wholeness, wholest.get(key) ?? 0));
  }
  return ({ label, namespace, wholeness }) => {
    const keys = namespace === 'default' ? [label] : [`${namespace}/${label}`, `default/${label}`];
    return keys.some((key) => (wholest.get(key) ?? 0) > wholeness);
  };
}
