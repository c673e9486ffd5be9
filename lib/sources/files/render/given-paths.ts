import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { STANDARD_INPUT_NAME } from '../../../model/files/location';
import { STANDARD_INPUT, type FoundFile } from '../read/find-files';
import { slashed } from '../slashed';
import { isInside } from './checkout';
import { commonFolder, foldersAbove } from './checkout-root';

/** The paths of `-f`, as the user named them and as they really are. */
export class GivenPaths {
  readonly real: string[];
  readonly #named: string[];
  readonly #defaultRoot: string;
  readonly #roots = new Map<string, string>();

  constructor(paths: readonly string[]) {
    this.#named = paths.filter((path) => existsSync(path) && (statSync(path).isFile() || statSync(path).isDirectory()));
    this.real = this.#named.map((path) => realpathSync.native(path));
    const here = realpathSync.native('.');
    const common = commonFolder(this.real.map((path) => (statSync(path).isDirectory() ? path : dirname(path)))) || here;
    this.#defaultRoot = isInside(here, common) && here !== dirname(here) ? here : common;
  }

  /**
   * The checkout of a file that was found: its Git work tree. With no Git it is the working folder, if that holds all
   * the paths, or else the folder that does. A link in a repository leads to no other checkout.
   */
  rootOf(name: string): string {
    const root = this.#roots.get(dirname(name)) ?? foldersAbove(this.#asFound(name)).find(isWorkTree);
    this.#roots.set(dirname(name), root ?? this.#defaultRoot);
    return root ?? this.#defaultRoot;
  }

  /** Whether a file that was found is really in neither its checkout nor any of the paths. */
  isOutside({ name, path }: FoundFile): boolean {
    return ![...this.real, this.rootOf(name)].some((folder) => isInside(folder, path));
  }

  /** The real folder of a file that was found, with the file's own name even if it is a link. */
  placeOf(name: string): string {
    return join(realpathSync.native(dirname(name)), basename(name));
  }

  /** A real path as the user would name it, with forward slashes. */
  nameOf(path: string): string {
    if (path === STANDARD_INPUT) return STANDARD_INPUT_NAME;
    const index = this.real.findIndex((real) => isInside(real, path));
    const [named, real] = [this.#named[index], this.real[index]];
    const outside = this.#named.some(isAbsolute) ? path : relative(realpathSync.native('.'), path);
    return slashed(named && real ? join(named, relative(real, path)) : outside);
  }

  /** With only those links followed that the user named. */
  #asFound(name: string): string {
    const index = this.#named.findIndex((named) => isInside(resolve(named), resolve(name)));
    const [named, real] = [this.#named[index], this.real[index]];
    return named && real ? join(real, relative(named, name)) : resolve(name);
  }
}

function isWorkTree(folder: string): boolean {
  return existsSync(join(folder, '.git')) && realpathSync.native(folder) === folder;
}
