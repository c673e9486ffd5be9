import { readdirSync, readFileSync, realpathSync, statSync, type Stats } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import type { Reading } from '../../../formats/format';
import { readYaml } from '../../../formats/yaml/yaml-format';
import { decodeText, describeFileError } from '../../text';
import { stateOf } from '../read/find-files';
import { slashed } from '../slashed';
import { RenderError } from './render-error';

const MAX_FILE_MIB = 64;

/** The new text of some files, by absolute path with every link followed. A file need not exist. */
export type Changes = ReadonlyMap<string, string>;

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

function stampOf(info: Stats | undefined): string | null {
  return info ? stateOf(info).stamp : null;
}

function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path === dirname(path) ? path : join(realPathOf(dirname(path)), basename(path));
  }
}

/** The only way in which rendering reads the disk. It refuses what is outside the root, and reads each file once. */
export class Checkout {
  readonly root: string;
  /** The files of `--values`. The user named them, so they may be anywhere. */
  readonly givenValues: readonly string[];
  readonly #changes: Changes;
  readonly #stats = new Map<string, Stats | undefined>();
  readonly #bytes = new Map<string, Buffer>();
  readonly #readings = new Map<string, Reading>();

  constructor(root: string, givenValues: readonly string[], changes: Changes = new Map()) {
    this.root = root;
    this.givenValues = givenValues;
    this.#changes = changes;
  }

  /** From the root, with forward slashes. */
  nameOf(path: string): string {
    return slashed(relative(this.root, path)) || '.';
  }

  /** With every link followed. Git's own folder counts as outside, since it may hold credentials. */
  resolve(path: string): string {
    const real = realPathOf(path);
    const isAllowed = isInside(this.root, real) && !/(?:^|\/)\.git(?:\/|$)/i.test(this.nameOf(real));
    if (isAllowed || this.givenValues.includes(real)) return real;
    throw new RenderError(
      `${this.nameOf(path)} leads outside the checkout, so put it inside, or add its folder with -f`,
    );
  }

  isChanged(path: string): boolean {
    return this.#changes.has(path);
  }

  isFile(path: string): boolean {
    return this.#changes.has(path) || (this.#stat(path)?.isFile() ?? false);
  }

  isFolder(path: string): boolean {
    return this.#stat(path)?.isDirectory() ?? this.#addedIn(path).length > 0;
  }

  /** The paths of a folder's entries. */
  list(folder: string): string[] {
    const real = this.resolve(folder);
    const names = this.#stat(real) ? this.#attempt(folder, () => readdirSync(real)) : [];
    return [...new Set([...names, ...this.#addedIn(real)])].sort().map((name) => join(folder, name));
  }

  bytes(path: string): Buffer {
    const bytes = this.#bytes.get(path) ?? this.#read(path);
    this.#bytes.set(path, bytes);
    return bytes;
  }

  text(path: string): string {
    return decodeText(this.bytes(path));
  }

  yaml(path: string): Reading {
    const reading = this.#readings.get(path) ?? readYaml(this.text(path));
    this.#readings.set(path, reading);
    return reading;
  }

  /** Whether anything that was read or looked for has changed since. */
  isStale(): boolean {
    return [...this.#stats].some(([path, info]) => stampOf(statOf(path)) !== stampOf(info));
  }

  #stat(path: string): Stats | undefined {
    if (!this.#stats.has(path)) this.#stats.set(path, statOf(path));
    return this.#stats.get(path);
  }

  #addedIn(folder: string): string[] {
    const added = [...this.#changes.keys()].filter((path) => path.startsWith(folder + sep));
    return added.flatMap((path) => relative(folder, path).split(sep, 1));
  }

  #read(path: string): Buffer {
    const real = this.resolve(path);
    const changed = this.#changes.get(real);
    if (changed !== undefined) return Buffer.from(changed);
    const info = this.#stat(path);
    if (!info?.isFile()) throw new RenderError(`there is no file ${this.nameOf(path)}`);
    if (info.size > MAX_FILE_MIB * 2 ** 20)
      throw new RenderError(`${this.nameOf(path)} is larger than ${MAX_FILE_MIB} MiB`);
    return this.#attempt(path, () => readFileSync(real));
  }

  #attempt<Result>(path: string, read: () => Result): Result {
    try {
      return read();
    } catch (error) {
      throw new RenderError(`${this.nameOf(path)} cannot be read, because ${describeFileError(error)}`);
    }
  }
}
