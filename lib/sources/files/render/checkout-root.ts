import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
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

/**
 * Returns how to find the checkout of a file that was found under these paths: its Git work tree. With no Git, it is
 * the working folder if that holds all the paths, or else the folder that does.
 */
export function rootFinder(paths: readonly string[]): (name: string) => string {
  const given = paths.filter(existsSync).map((path) => ({ named: resolve(path), real: realpathSync.native(path) }));
  const common = commonFolder(given.map(({ real }) => (statSync(real).isDirectory() ? real : dirname(real))));
  const here = realpathSync.native('.');
  const fallback = isInside(here, common) && here !== dirname(here) ? here : common;
  return (name) => {
    // Only the links that the user named are followed, so that a link in a repository leads to no other checkout.
    const under = given.find(({ named }) => isInside(named, resolve(name)));
    const path = under ? join(under.real, relative(under.named, resolve(name))) : resolve(name);
    const isTop = (folder: string): boolean =>
      existsSync(join(folder, '.git')) && realpathSync.native(folder) === folder;
    return foldersAbove(path).find(isTop) ?? fallback;
  };
}

function repositoryNameOf(url: string): string | undefined {
  return /([^/:]+?)(?:\.git)?\/?$/.exec(url.slice(-300))?.[1]?.toLowerCase();
}

/** Returns a test of whether a URL may be the checkout's. A fork or a mirror has another host, but the same name. */
export function ownUrlTest(root: string): (url: string | undefined) => boolean {
  const file = join(root, '.git', 'config');
  const config = existsSync(file) && statSync(file).isFile() ? readFileSync(file, 'utf8') : '';
  const names = Array.from(config.matchAll(/^[ \t]*url ?= ?(\S+:\S+)/gm), ([, url = '']) => repositoryNameOf(url));
  return (url) => !url || names.length === 0 || names.includes(repositoryNameOf(url));
}
