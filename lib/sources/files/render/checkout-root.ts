import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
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

function textOf(file: string): string {
  return existsSync(file) && statSync(file).isFile() ? readFileSync(file, 'utf8') : '';
}

/**
 * Git is not asked, since an audit must work without it. In a submodule and in a linked work tree, .git is a file that
 * names Git's folder. That of a work tree names, in turn, the folder with the configuration.
 */
function remoteUrlsOf(root: string): string[] {
  const own = resolve(root, /^gitdir: (.+)/.exec(textOf(join(root, '.git')))?.[1] ?? '.git');
  const common = resolve(own, textOf(join(own, 'commondir')).trim());
  const sections = textOf(join(common, 'config')).split(/^[ \t]*\[/m);
  return sections
    .filter((section) => /^remote\b/i.test(section))
    .flatMap((remote) =>
      Array.from(remote.matchAll(/^[ \t]*url[ \t]*=[ \t]*(?!file:)(\S+:\S+)/gim), ([, url = '']) => url),
    );
}

/** Returns a test of whether a URL may be the checkout's. A fork or a mirror has another host, but the same name. */
export function ownUrlTest(root: string): (url: string | undefined) => boolean {
  const names = remoteUrlsOf(root).map(repositoryNameOf);
  return (url) => !url || names.length === 0 || names.includes(repositoryNameOf(url));
}
