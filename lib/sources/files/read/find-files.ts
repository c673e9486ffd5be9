import type { Stats } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { formatFor } from '../../../formats/registry';
import { STANDARD_INPUT_NAME } from '../../../model/files/location';
import type { Gap } from '../../../model/api/status';
import { describeFileError } from '../../text';
import { gapIn } from '../gaps/file-gap';
import { slashed } from '../slashed';
import { isKustomization, isTemplate } from './file-roles';
import type { PathFilter } from './path-filter';

export const STANDARD_INPUT = '-';

/** What tools keep for themselves, and the `..data` behind a mounted volume. Manifests do live in `.k8s` and its like. */
export const TOOL_FOLDER =
  /^(?:node_modules|\.\..*|\..*cache|\.(?:git|hg|svn|jj|terraform|kube|venv|tox|direnv|devenv|next|yarn|gradle|idea|vscode|history))$/;

export interface FoundFile {
  /** As the user named it, with forward slashes. */
  name: string;
  /** With every link followed. */
  path: string;
  /** Changes when the file does. Null for a pipe, which can be read only once. */
  stamp: string | null;
  size: number;
  /** Set where a link led to it, out of the checkout and of every path that was given. */
  isOutside?: boolean;
}

export interface Listing {
  files: FoundFile[];
  gaps: Gap[];
}

export function stateOf({ ino, size, mtimeMs, ctimeMs }: Stats): Pick<FoundFile, 'stamp' | 'size'> {
  return { stamp: [ino, size, mtimeMs, ctimeMs].join(), size };
}

/** Finds each file once, however many ways lead to it. */
class Search {
  readonly listing: Listing = { files: [], gaps: [] };
  readonly #seen = new Set<string>();
  readonly #pathFilter: PathFilter;

  constructor(pathFilter: PathFilter) {
    this.#pathFilter = pathFilter;
  }

  async argument(path: string): Promise<void> {
    if (path === STANDARD_INPUT) return this.#add({ name: STANDARD_INPUT_NAME, path, stamp: null, size: 0 });
    if (this.#pathFilter.isExcluded(path)) return;
    try {
      const info = await stat(path);
      if (info.isDirectory()) await this.#folder(path, await realpath(path), []);
      else if (info.isFile()) this.#add({ name: slashed(path), path: await realpath(path), ...stateOf(info) });
      else this.#add({ name: slashed(path), path, stamp: null, size: 0 });
    } catch (error) {
      this.#miss(path, describeFileError(error));
    }
  }

  #add(file: FoundFile): void {
    if (!this.#seen.has(file.path)) this.listing.files.push(file);
    this.#seen.add(file.path);
  }

  #miss(path: string, reason: string): void {
    this.listing.gaps.push(gapIn(slashed(path), { line: null, reason }));
  }

  async #folder(path: string, real: string, above: string[]): Promise<void> {
    if (above.includes(real)) return this.#miss(path, 'it is a link to one of its own parent folders');
    if (this.#seen.has(real)) return;
    this.#seen.add(real);
    const entries = await readdir(path, { withFileTypes: true });
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const { name } = entry;
      const isLink = entry.isSymbolicLink();
      const isManifest = formatFor(name) !== undefined || isKustomization(name) || isTemplate(name);
      // An editor's lock file, or the "._" twin that macOS adds, is named as the manifest is.
      const isHiddenFile = name.startsWith('.') && isManifest && !entry.isDirectory();
      if (isHiddenFile || TOOL_FOLDER.test(name) || !(isManifest || isLink || entry.isDirectory())) continue;
      const inner = join(path, name);
      if (this.#pathFilter.isExcluded(inner)) continue;
      try {
        const info = await stat(inner);
        const target = isLink ? await realpath(inner) : join(real, name);
        if (info.isDirectory()) await this.#folder(inner, target, [...above, real]);
        else if (isManifest && info.isFile()) this.#add({ name: slashed(inner), path: target, ...stateOf(info) });
        else if (isManifest) this.#miss(inner, 'it is not a regular file');
      } catch (error) {
        const dangles = isLink && (error as NodeJS.ErrnoException).code === 'ENOENT';
        // With no extension, it may have led to a folder.
        if (!isLink || isManifest || !name.includes('.'))
          this.#miss(inner, dangles ? 'it is a broken link' : describeFileError(error));
      }
    }
  }
}

/** Each path is a file, a folder, or `-` for standard input. */
export async function findFiles(paths: readonly string[], pathFilter: PathFilter): Promise<Listing> {
  const search = new Search(pathFilter);
  for (const path of paths) await search.argument(path);
  return search.listing;
}
