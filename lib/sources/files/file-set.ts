import { realpath, stat } from 'node:fs/promises';
import { basename, relative, resolve } from 'node:path';
import AsyncLock from 'async-lock';
import { isHcl } from '../../formats/registry';
import { ProbedeckError } from '../../model/api/errors';
import { formatCount, listOf } from '../../model/text/format';
import { sameJson } from '../../model/collections/json';
import { STANDARD_INPUT_NAME } from '../../model/files/location';
import type { Gap } from '../../model/api/status';
import { NothingRead } from '../nothing-read';
import { describeFileError } from '../text';
import { indexObjects, hasContainers, type ObjectIndex } from './indexes/object-index';
import { indexHealthChecks, type HealthCheckIndex } from './indexes/health-check-index';
import { isTemplate, isTerraformJson } from './read/file-roles';
import { findFiles, STANDARD_INPUT, stateOf, type FoundFile, type Listing } from './read/find-files';
import { isForeign } from './read/foreign-file';
import { loadFile, type ManifestFile } from './read/manifest-file';
import { pathFilterOf, type PathFilter } from './read/path-filter';
import type { Omissions } from './gaps/omissions';
import { unrendered } from './gaps/unrendered';
import { commonFolder } from './render/checkout-root';
import { GivenPaths } from './render/given-paths';
import { openRepositories } from './render/open-repository';
import { renderedFiles } from './render/rendered-files';
import type { Repository } from './render/repository';
import { slashed } from './slashed';

const MAX_REASONS = 5;

function summaryOf(gaps: readonly Gap[]): string {
  const more =
    gaps.length > MAX_REASONS ? [`"probedeck audit" lists ${formatCount(gaps.length - MAX_REASONS)} more.`] : [];
  return [...gaps.slice(0, MAX_REASONS).map(({ message }) => message), ...more].join(' ');
}

/** It is read at each rendering, which a pipe cannot be. */
async function valuesFileAt(path: string): Promise<string> {
  const problem = await stat(path).then(
    (info) => (info.isFile() ? null : 'it is not a regular file'),
    describeFileError,
  );
  if (problem) throw new ProbedeckError('bad-source', `Cannot read the values in ${path}: ${problem}.`);
  return realpath(path);
}

/** Files of other tools do not count. */
function isOnlyHcl(files: readonly ManifestFile[]): boolean {
  const ours = files.filter((file) => !isTemplate(file.name) && !isForeign(file));
  return ours.length > 0 && ours.every(({ name }) => isHcl(basename(name)) || isTerraformJson(name));
}

/** The files that some paths lead to, and what they hold. */
export class FileSet {
  objectIndex: ObjectIndex = { objects: new Map(), gaps: [], unread: [], notes: [] };
  checks: HealthCheckIndex = indexHealthChecks([]);
  /** One for each checkout that the files are in. */
  repositories: Repository[] = [];
  readonly given: GivenPaths;
  onChange: (before: ObjectIndex) => void = () => {};
  readonly #paths: readonly string[];
  readonly namespaces: readonly string[];
  readonly #root: string;
  readonly #values: readonly string[];
  readonly #pathFilter: PathFilter;
  #files = new Map<string, ManifestFile>();
  #listingGaps: Gap[] = [];
  #renderedFiles: ManifestFile[] = [];
  #unrendered: Omissions = { gaps: [], unread: [], notes: [] };
  readonly #lock = new AsyncLock();

  private constructor(
    paths: readonly string[],
    namespaces: readonly string[],
    exclude: readonly string[],
    values: readonly string[],
  ) {
    this.given = new GivenPaths(paths);
    this.#values = values;
    this.#pathFilter = pathFilterOf(paths, exclude);
    this.#paths = paths;
    this.namespaces = namespaces;
    this.#root = commonFolder(paths.map((path) => resolve(path)));
  }

  /** Throws "bad-source" for a path that is not there, and when there is nothing at all to show. */
  static async open(
    paths: readonly string[],
    namespaces: readonly string[],
    exclude: readonly string[] = [],
    values: readonly string[] = [],
  ): Promise<FileSet> {
    const files = new FileSet(paths, namespaces, exclude, await Promise.all(values.map(valuesFileAt)));
    const listing = await findFiles(paths, files.#pathFilter);
    const missing = listing.gaps.find(({ file }) => paths.some((path) => resolve(path) === resolve(file ?? '')));
    if (missing) throw new ProbedeckError('bad-source', missing.message);
    await files.#take(listing);
    const targets = files.repositories.flatMap(({ renderings }) => renderings.map(({ target }) => target));
    if (values.length > 0 && targets.every(({ source }) => 'overlay' in source))
      throw new ProbedeckError('bad-request', `--values applies to Helm charts, and there is none in ${files.name}.`);

    const { objects, gaps, unread, notes } = files.objectIndex;
    if (files.checks.byUid.size > 0 || files.checks.notes.length > 0) return files;
    if ([...objects.values()].some(({ record }) => hasContainers(record))) return files;
    // Most HCL files are about other things, and a hook that checks the changed ones must not fail for that.
    if (isOnlyHcl([...files.#files.values()]) && gaps.length === 0 && namespaces.length === 0) return files;
    const reasons = [...gaps, ...unread];
    if (reasons.length > 0) throw new NothingRead('bad-source', summaryOf(reasons), reasons);
    const where = namespaces.length > 0 ? `${files.name} for ${listOf(namespaces)}` : files.name;
    const nothing = [`There is no pod or workload in ${where}.`, ...notes.map(({ message }) => message)].join(' ');
    throw new NothingRead('bad-source', nothing, [{ code: 'unreadable', message: nothing }]);
  }

  get name(): string {
    return listOf(this.#paths.map((path) => (path === STANDARD_INPUT ? STANDARD_INPUT_NAME : basename(resolve(path)))));
  }

  /** Runs tasks one at a time, so that no write overtakes another, or a poll of the disk. */
  runExclusive<Result>(task: () => Promise<Result>): Promise<Result> {
    return this.#lock.acquire('files', task);
  }

  /** Reads whatever is new or changed. */
  async refresh(): Promise<void> {
    await this.#take(await findFiles(this.#paths, this.#pathFilter));
  }

  /** Reads one file again, if it has changed. */
  async refreshFile(file: ManifestFile): Promise<void> {
    if (file.stamp === null) return;
    if (file.rendered) return this.refresh();
    const state = await stat(file.path).then(stateOf, () => null);
    if (!state) await this.refresh();
    else if (state.stamp !== file.stamp) this.put(await this.#load({ name: file.name, path: file.path, ...state }));
  }

  put(file: ManifestFile): void {
    this.#files.set(file.path, file);
    this.#publish();
  }

  #load(found: FoundFile): Promise<ManifestFile> {
    return loadFile({ ...found, isOutside: found.stamp !== null && this.given.isOutside(found) });
  }

  async #take({ files: found, gaps }: Listing): Promise<void> {
    const files = new Map<string, ManifestFile>();
    for (const file of found) {
      const known = this.#files.get(file.path);
      files.set(file.path, known?.stamp === file.stamp && known.name === file.name ? known : await this.#load(file));
    }
    const isSame =
      files.size === this.#files.size && [...files].every(([path, file]) => this.#files.get(path) === file);
    const isStale = this.repositories.some(({ checkout }) => checkout.isStale());
    if (isSame && !isStale && sameJson(gaps, this.#listingGaps)) return;
    await this.#render([...files.values()]);
    this.#files = files;
    this.#listingGaps = gaps;
    this.#publish();
  }

  async #render(files: ManifestFile[]): Promise<void> {
    const options = { given: this.given, pathFilter: this.#pathFilter, values: this.#values };
    this.repositories = await openRepositories(files, options, this.repositories);
    this.#renderedFiles = this.repositories.flatMap((repository) => renderedFiles(repository, options));
    const renderings = this.repositories.flatMap((repository) => repository.renderings);
    this.#unrendered = unrendered(renderings, this.given, this.namespaces);
  }

  #publish(): void {
    const isInput = ({ path }: ManifestFile): boolean => this.repositories.some(({ inputs }) => inputs.has(path));
    const plain = [...this.#files.values()].filter((file) => !isInput(file));
    const before = this.objectIndex;
    const objectIndex = indexObjects([...plain, ...this.#renderedFiles], {
      namespaces: this.namespaces,
      inputs: [...this.#files.values()].filter(isInput),
      pathFilter: this.#pathFilter,
      shortName: ({ name, stamp }) => (stamp && slashed(relative(this.#root, name))) || basename(name),
    });
    this.objectIndex = {
      ...objectIndex,
      gaps: [...this.#listingGaps, ...objectIndex.gaps, ...this.#unrendered.gaps],
      unread: [...objectIndex.unread, ...this.#unrendered.unread],
      notes: [...objectIndex.notes, ...this.#unrendered.notes],
    };
    // A health check is in no namespace.
    this.checks = indexHealthChecks(this.namespaces.length > 0 ? [] : [...this.#files.values()]);
    this.onChange(before);
  }
}
