import { isAbsolute, posix, relative, resolve } from 'node:path';
import picomatch from 'picomatch';
import { STANDARD_INPUT_NAME } from '../../../model/files/location';
import { slashed } from '../slashed';

/** Which files were asked for. A path is as it was found, with no link followed. */
export interface PathFilter {
  /** It was given by itself, and not found in a folder. */
  isNamed(path: string): boolean;
  isExcluded(path: string): boolean;
}

/** As in a .gitignore: a name alone matches at any depth, and a folder stands for all that it holds. */
function widen(glob: string): string[] {
  const trimmed = slashed(glob).replace(/(?<=.)\/$/, '');
  const pattern = trimmed.includes('/') ? posix.normalize(trimmed) : `**/${trimmed}`;
  return [pattern, `${pattern}/**`];
}

/** A relative glob is tried from the working folder, and from each of the paths. */
export function pathFilterOf(paths: readonly string[], globs: readonly string[]): PathFilter {
  const roots = new Set(paths.map((path) => resolve(path)));
  const matcher = (some: string[]): picomatch.Matcher => picomatch(some.flatMap(widen), { dot: true, nonegate: true });
  const matchesAbsolute = matcher(globs.filter((glob) => isAbsolute(glob)));
  const matchesRelative = matcher(globs.filter((glob) => !isAbsolute(glob)));
  const bases = [process.cwd(), ...roots];
  return {
    isNamed: (path) => path === STANDARD_INPUT_NAME || roots.has(resolve(path)),
    isExcluded: (path) =>
      globs.length > 0 &&
      (matchesAbsolute(slashed(resolve(path))) || bases.some((base) => matchesRelative(slashed(relative(base, path))))),
  };
}
