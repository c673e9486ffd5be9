import { basename, dirname } from 'node:path';
import { groupBy } from '../../../model/collections/some';
import { waitForTimeSlice } from '../../time-slices';
import type { ManifestFile } from '../read/manifest-file';
import { Checkout, type Changes } from './checkout';
import { ownUrlTest } from './checkout-root';
import { excerptOf, excerptsIn } from './excerpt';
import { folderTarget, isEnvironmentValues, isPartOnly, sameFolderTarget } from './folder-targets';
import { CHART_FILE } from './helm/chart-files';
import { ancestorsOf, idOf, MENTIONS_OWNERS, ownedTarget, ownersIn } from './owners/owned-targets';
import type { OwnerContext } from './owners/owner-parts';
import { prepare, renderPrepared } from './render-target';
import { runOnce, runProgram, type Outcomes, type Run } from './run-program';
import type { Owner, Prepared, Rendering, SourceObject, Target } from './target';

/** Owners that make owners could go on for ever. */
const MAX_TARGETS = 10_000;

export interface RepositoryOptions {
  root: string;
  /** The files that were asked for. */
  files: readonly ManifestFile[];
  /** The kustomizations and Chart.yaml files to start from. */
  markers: readonly string[];
  /** The real paths of `--values`, which every chart gets last. */
  values: readonly string[];
  isExcluded(path: string): boolean;
}

/** All that one checkout deploys with Helm and Kustomize. */
export class Repository {
  readonly root: string;
  renderings: Rendering[] = [];
  /** The files that mean something only through a rendering, whether or not anything deploys them. */
  readonly inputs = new Set<string>();
  readonly #options: RepositoryOptions;
  readonly #checkout: Checkout;
  readonly #isOwnUrl: OwnerContext['isOwnUrl'];
  readonly #outcomes: Outcomes = new Map();
  #written: SourceObject[] = [];

  private constructor(options: RepositoryOptions) {
    this.root = options.root;
    this.#options = options;
    this.#checkout = new Checkout(options.root, options.values);
    this.#isOwnUrl = ownUrlTest(options.root);
  }

  /** No program runs again for files that are as they were in `earlier`. */
  static async open(options: RepositoryOptions, earlier?: Repository): Promise<Repository> {
    const repository = new Repository(options);
    await repository.#renderAll(runOnce(repository.#outcomes, earlier && earlier.#outcomes));
    return repository;
  }

  isStale(): boolean {
    return this.#checkout.isStale();
  }

  /** The files as they are on the disk now, but for `changes`. */
  checkoutWith(changes: Changes): Checkout {
    return new Checkout(this.root, this.#options.values, changes);
  }

  /** Whether the file is under the paths that were given, so that all that uses it is likely to be rendered too. */
  isAskedFor(path: string): boolean {
    return this.#options.files.some((file) => file.path === path);
  }

  /**
   * Renders a target afresh, from the disk and `changes`, and writes nothing there. Where its owner is rendered too,
   * that is done first. Null if the changes leave no such target.
   */
  async render(target: Target, changes: Changes = new Map()): Promise<Rendering | null> {
    const checkout = this.checkoutWith(changes);
    const run = runOnce(new Map(), this.#outcomes);
    const current = await this.#readAgain(target, checkout, run);
    return current && renderPrepared(current, prepare(current, checkout, runProgram));
  }

  async #readAgain(target: Target, checkout: Checkout, run: Run): Promise<Target | null> {
    if (!target.owner) return sameFolderTarget(checkout, target);
    const { file, target: parent } = target.owner.object;
    const current = parent && (await this.#readAgain(parent, checkout, run));
    const rendering = current && (await renderPrepared(current, prepare(current, checkout, run)));
    if (rendering?.problem) return { ...target, source: rendering.problem };
    const inFile = (path: string): SourceObject[] => {
      const { entries } = checkout.yaml(path);
      return excerptsIn(checkout, path).flatMap((excerpt, index) =>
        entries[index] ? { entry: entries[index], file: path, excerpts: [excerpt], target: null } : [],
      );
    };
    const beside = parent ? (rendering?.objects ?? []) : inFile(file);
    const owner = beside.flatMap(ownersIn).find((each) => idOf(each) === target.id);
    const changed = [...new Set(this.#written.map((each) => each.file))].filter((path) => checkout.isChanged(path));
    const known = [...beside, ...changed.flatMap(inFile), ...this.#known()];
    return owner ? ownedTarget(owner, this.#contextFor(owner, checkout, kindIndexOf(known))) : null;
  }

  #known(): SourceObject[] {
    const written = this.#written.filter(({ file }) => !this.inputs.has(file));
    return [...written, ...this.renderings.flatMap(({ objects }) => objects)];
  }

  #contextFor({ object }: Owner, checkout: Checkout, byKind: Map<unknown, SourceObject[]>): OwnerContext {
    const [own] = namesOf([object]);
    const nearness = (other: string): number => [...other].findIndex((character, at) => character !== own?.[at]) >>> 0;
    return {
      checkout,
      isOwnUrl: this.#isOwnUrl,
      ofKind: (kind) => {
        const objects = byKind.get(kind) ?? [];
        const scores = new Map(namesOf(objects).map((name, index) => [objects[index], nearness(name)]));
        return objects.toSorted((a, b) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0));
      },
    };
  }

  /** The charts and kustomizations that no other one includes. */
  async #findInFolders(run: Run): Promise<Map<Target, Prepared>> {
    const { files, markers, values } = this.#options;
    const checkout = this.#checkout;
    const found = new Map<Target, Prepared>();
    const included = new Set<string>();
    for (const marker of markers) {
      await waitForTimeSlice();
      const own = folderTarget(checkout, marker);
      const prepared = prepare(own, checkout, run);
      const isChart = basename(marker) === CHART_FILE;
      for (const path of [marker, ...prepared.inputs]) this.inputs.add(path);
      for (const path of prepared.inputs)
        if (path !== marker && isChart === (basename(path) === CHART_FILE)) included.add(path);
      if (isPartOnly(checkout, marker)) continue;
      found.set(own, prepared);
      if (!isChart || values.length > 0) continue;
      for (const { path } of files.filter(({ path }) => isEnvironmentValues(dirname(marker), path))) {
        const target = folderTarget(checkout, marker, path);
        found.set(target, prepare(target, checkout, run));
      }
    }
    const markerOf = ({ file, source }: Target): string =>
      'folder' in source && source.type === 'chart' ? `${source.folder}/${CHART_FILE}` : file;
    return new Map([...found].filter(([target]) => !included.has(markerOf(target))));
  }

  async #renderAll(run: Run): Promise<void> {
    const { files, isExcluded } = this.#options;
    const checkout = this.#checkout;
    const waiting = await this.#findInFolders(run);
    this.#written = files.flatMap(({ path, reading }) =>
      reading.entries.map((entry, at) => ({ entry, file: path, excerpts: [excerptOf(path, entry, at)], target: null })),
    );
    const seen = new Set<string>();
    const owned = (isRelease: boolean): Target[] => {
      const known = this.#known();
      const byKind = kindIndexOf(known);
      const owners = known.flatMap(ownersIn).filter((owner) => (owner.kind === 'HelmRelease') === isRelease);
      return owners.flatMap((owner) => {
        if (seen.has(idOf(owner)) || isExcluded(owner.object.file) || seen.size > MAX_TARGETS) return [];
        seen.add(idOf(owner));
        return ownedTarget(owner, this.#contextFor(owner, checkout, byKind)) ?? [];
      });
    };
    const makesOwners = ({ inputs }: Prepared): boolean =>
      [...inputs].some((path) => /\.(?:ya?ml|tpl)$/.test(path) && MENTIONS_OWNERS.test(checkout.text(path)));
    // An owner may deploy a folder that then needs no rendering of its own. A HelmRelease may refer to any other output.
    const stages = [
      () => owned(false),
      () => [...waiting].flatMap(([target, prepared]) => (makesOwners(prepared) ? target : [])),
      () => owned(true),
      () => [...waiting.keys()],
    ];
    for (let stage = 0; stage < stages.length; stage++) {
      const targets = stages[stage]?.() ?? [];
      if (targets.length === 0) continue;
      const renderings = await Promise.all(
        targets.map(async (target) => {
          await waitForTimeSlice();
          return renderPrepared(target, waiting.get(target) ?? prepare(target, checkout, run));
        }),
      );
      for (const target of targets) waiting.delete(target);
      for (const rendering of renderings) this.#add(rendering, waiting);
      stage = -1;
    }
  }

  /** What an owner deploys takes the place of the same folder on its own, and of all that came from that. */
  #add(rendering: Rendering, waiting: Map<Target, Prepared>): void {
    const { target, inputs } = rendering;
    const ancestors = ancestorsOf(target);
    const top = ancestors.at(-1);
    if (top && !this.renderings.some((each) => each.target === top)) return;
    this.renderings.push(rendering);
    if (!target.owner) return;
    for (const path of inputs) if (path !== (top ?? target).file) this.inputs.add(path);
    const layers = 'layers' in target.source ? target.source.layers : [];
    const isReplaced = (other: Target): boolean =>
      !other.owner &&
      other !== top &&
      (other.environment === this.#checkout.nameOf(other.file)
        ? layers.some(({ file }) => file === other.file)
        : inputs.has(other.file));
    for (const other of waiting.keys()) if (isReplaced(other)) waiting.delete(other);
    this.renderings = this.renderings.filter((each) => !isReplaced(ancestorsOf(each.target).at(-1) ?? each.target));
  }
}

function kindIndexOf(objects: SourceObject[]): Map<unknown, SourceObject[]> {
  return new Map(groupBy(objects, ({ entry }) => entry.manifest.kind).map((all) => [all[0].entry.manifest.kind, all]));
}

function namesOf(objects: SourceObject[]): string[] {
  return objects.map(({ target, file }) => target?.id ?? file);
}
