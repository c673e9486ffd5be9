import { posix } from 'node:path';
import { isJsonObject } from '../../../../model/collections/json';

/** What Kustomize would fetch, over HTTP or with Git. */
const REMOTE = /^(?:git::|[a-z]+:\/\/|[\w-]+@|github\.com[:/])/i;

export function isRemote(reference: string): boolean {
  return REMOTE.test(reference);
}

/** Kustomize matches keys as Go does, whatever their case. */
export function isKey(key: string, names: readonly string[]): boolean {
  return new RegExp(`^(?:${names.join('|')})$`, 'iu').test(key);
}

/** The values of these keys, and the items of those that are lists. */
function itemsUnder(parent: unknown, names: readonly string[]): unknown[] {
  if (!isJsonObject(parent)) return [];
  return Object.entries(parent).flatMap(([key, value]) => (isKey(key, names) ? (value ?? []) : []));
}

/** Some lists take a file's name or its text in the same place. Kustomize tries a text that it rejects as a name. */
export function isInline(text: string): boolean {
  const leadsOut = /^(?:\.\.|\/|[a-z]:\/)/i.test(posix.normalize(text.replaceAll('\\', '/')));
  return /\n|^\s*\{/.test(text) && !isRemote(text) && !leadsOut;
}

/** The files that a kustomization, or the configuration of a built-in plugin, names in any field but its resources. */
export function filesNamedIn(config: unknown): string[] {
  const nested = ['patches', 'patchesJson6902', 'replacements', 'openapi', 'configMapGenerator', 'secretGenerator'];
  const parts = [config, ...itemsUnder(config, nested)];
  const strings = (names: string[]): string[] =>
    parts.flatMap((part) => itemsUnder(part, names)).flatMap((item) => (isJsonObject(item) ? [] : String(item)));
  return [
    ...strings(['path', 'targetFilePath', 'env', 'envs', 'crds', 'configurations']),
    ...strings(['patches', 'patchesStrategicMerge', 'paths']).filter((item) => !isInline(item)),
    ...strings(['files']).map((item) => item.slice(item.indexOf('=') + 1)),
  ].filter((name) => name !== '');
}
