import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isInside } from './checkout';

export function commonFolder(paths: readonly string[]): string {
  let [folder = ''] = paths;
  while (paths.some((path) => !isInside(folder, path)) && folder !== dirname(folder)) folder = dirname(folder);
  return folder;
}

export function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === path ? [] : [folder, ...foldersAbove(folder)];
}

function repositoryNameOf(url: string): string | undefined {
  return url
    .toLowerCase()
    .split(/[/:]/)
    .findLast(Boolean)
    ?.replace(/\.git$/, '');
}

/** Returns a test of whether a URL may be the checkout's. A fork or a mirror has another host, but the same name. */
export function ownUrlTest(root: string): (url: string | undefined) => boolean {
  const file = join(root, '.git', 'config');
  const config = existsSync(file) && statSync(file).isFile() ? readFileSync(file, 'utf8') : '';
  const names = Array.from(config.matchAll(/^[ \t]*url ?= ?(?!file:)(\S+:\S+)/gm), ([, url = '']) =>
    repositoryNameOf(url),
  );
  return (url) => !url || names.length === 0 || names.includes(repositoryNameOf(url));
}
