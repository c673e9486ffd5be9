import { stat } from 'node:fs/promises';
import { basename, dirname, relative, resolve, sep } from 'node:path';
import AsyncLock from 'async-lock';
import { isHcl } from '../../formats/registry';
import { ProbedeckError } from '../../model/api/errors';
import { formatCount, listOf } from '../../model/text/format';
import { sameJson } from '../../model/collections/json';
import { STANDARD_INPUT_NAME } from '../../model/files/location';
import type { Gap } from '../../model/api/status';
import { NothingRead } from '../nothing-read';
import { indexObjects, hasContainers, type ObjectIndex } from './indexes/object-index';
import { indexHealthChecks, type HealthCheckIndex } from './indexes/health-check-index';
import { isTemplate, isTerraformJson } from './read/file-roles';
import { findFiles, STANDARD_INPUT, stateOf, type Listing } from './read/find-files';
import { isForeign } from './read/foreign-file';
import { findPatches, type KustomizePatch } from './overlays/kustomize-patches';
import { loadFile, type ManifestFile } from './read/manifest-file';
import { pathFilterOf, type PathFilter } from './read/path-filter';

const MAX_REASONS = 5;

function commonFolder(paths: readonly string[]): string {
  let [folder = ''] = paths;
  const isOutside = (path: string): boolean => relative(folder, path).split(sep)[0] === '..';
  while (paths.some(isOutside) && folder !== dirname(folder)) folder = dirname(folder);
  return folder;
}

function summaryOf(gaps: readonly Gap[]): string {
  const more =
    gaps.length > MAX_REASONS ? [`"probedeck audit" lists ${formatCount(gaps.length - MAX_REASONS)} more.`] : [];
  return [...gaps.slice(0, MAX_REASONS).map(({ message }) => message), ...more].join(' ');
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
  onChange: (before: ObjectIndex) => void = () => {};
  readonly #paths: readonly string[];
  readonly namespaces: readonly string[];
  readonly #root: string;
  readonly #pathFilter: PathFilter;
  #files = new Map<string, ManifestFile>();
  #listingGaps: Gap[] = [];
  #patches: readonly KustomizePatch[] = [];
  readonly #lock = new AsyncLock();

  private constructor(paths: readonly string[], namespaces: readonly string[], exclude: readonly string[]) {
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
  ): Promise<FileSet> {
    const files = new FileSet(paths, namespaces, exclude);
    const listing = await findFiles(paths, files.#pathFilter);
    const missing = listing.gaps.find(({ file }) => paths.some((path) => resolve(path) === resolve(file ?? '')));
    if (missing) throw new ProbedeckError('bad-source', missing.message);
    await files.#take(listing);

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
    const state = await stat(file.path).then(stateOf, () => null);
    if (!state) await this.refresh();
    else if (state.stamp !== file.stamp) this.put(await loadFile({ name: file.name, path: file.path, ...state }));
  }

  put(file: ManifestFile): void {
    this.#files.set(file.path, file);
    this.#publish();
  }

  async #take({ files: found, gaps }: Listing): Promise<void> {
    const files = new Map<string, ManifestFile>();
    for (const file of found) {
      const known = this.#files.get(file.path);
      files.set(file.path, known?.stamp === file.stamp && known.name === file.name ? known : await loadFile(file));
    }
    const isSame =
      files.size === this.#files.size && [...files].every(([path, file]) => this.#files.get(path) === file);
    if (isSame && sameJson(gaps, this.#listingGaps)) return;
    this.#patches = await findPatches(found.flatMap(({ path, stamp }) => (stamp === null ? [] : path)));
    this.#files = files;
    this.#listingGaps = gaps;
    this.#publish();
  }

  #publish(): void {
    const before = this.objectIndex;
    const objectIndex = indexObjects([...this.#files.values()], {
      namespaces: this.namespaces,
      patches: this.#patches,
      pathFilter: this.#pathFilter,
      shortName: ({ name, stamp }) => (stamp && relative(this.#root, name).replaceAll(sep, '/')) || basename(name),
    });
    this.objectIndex = { ...objectIndex, gaps: [...this.#listingGaps, ...objectIndex.gaps] };
    // A health check is in no namespace.
    this.checks = indexHealthChecks(this.namespaces.length > 0 ? [] : [...this.#files.values()]);
    this.onChange(before);
  }
}
