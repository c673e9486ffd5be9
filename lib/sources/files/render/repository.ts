import type { Entry, Reading } from '../../../formats/format';
import { ProbedeckError } from '../../../model/api/errors';
import { formatCount } from '../../../model/text/format';
import { waitForTimeSlice } from '../../time-slices';
import { Checkout, type Changes } from './checkout';
import { ownUrlTest } from './checkout-root';
import { excerptOf } from './excerpt';
import { findFolderTargets, sameFolderTarget } from './folder-targets';
import { kindFinder } from './owners/known-objects';
import { idOf, mentionsOwners, ownedTarget, ownersIn } from './owners/owned-targets';
import type { OwnerContext } from './owners/owner-parts';
import { asRenderError } from './render-error';
import { prepare, renderPrepared } from './render-target';
import { replacedTargets, topOf } from './replaced-targets';
import { runOnce, runProgram, type Outcomes, type Run } from './run-program';
import type { Owner, Prepared, Rendering, SourceObject, Target } from './target';

const MAX_TARGETS = 10_000;

export interface RepositoryOptions {
  root: string;
  /** The YAML and JSON files that were asked for. */
  files: readonly { path: string; reading: Reading }[];
  /** The kustomizations and Chart.yaml files to start from. */
  markers: readonly string[];
  /** The real paths of `--values`, which every chart gets last. */
  values: readonly string[];
  isExcluded(path: string): boolean;
  /** Whether a folder's manifests are among the files. */
  isListed(folder: string): boolean;
}

export function writtenIn(file: string, entries: Entry[]): SourceObject[] {
  return entries.map((entry, index) => ({ entry, file, excerpts: [excerptOf(file, entry, index)], target: null }));
}

/** All that one checkout deploys with Helm and Kustomize. */
export class Repository {
  readonly root: string;
  readonly checkout: Checkout;
  renderings: Rendering[] = [];
  /** The files that mean something only through a rendering, whether or not anything deploys them. */
  readonly inputs = new Set<string>();
  readonly #options: RepositoryOptions;
  readonly #isOwnUrl: OwnerContext['isOwnUrl'];
  readonly #outcomes: Outcomes = new Map();
  readonly #seenOwners = new Set<string>();

  private constructor(options: RepositoryOptions) {
    this.root = options.root;
    this.checkout = new Checkout(options.root, options.values);
    this.#options = options;
    this.#isOwnUrl = ownUrlTest(options.root);
  }

  /** No program runs again for files that are as they were in `earlier`. */
  static async open(options: RepositoryOptions, earlier?: Repository): Promise<Repository> {
    const repository = new Repository(options);
    await repository.#renderAll(runOnce(repository.#outcomes, earlier && earlier.#outcomes));
    return repository;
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
    const current = await this.#readAgain(target, checkout, runOnce(new Map(), this.#outcomes)).catch(
      (error: unknown) => ({ ...target, source: asRenderError(error) }),
    );
    return current && renderPrepared(current, prepare(current, checkout, runProgram));
  }

  async #readAgain(target: Target, checkout: Checkout, run: Run): Promise<Target | null> {
    if (!target.owner) return sameFolderTarget(checkout, target);
    const { file, target: parent } = target.owner.object;
    const inFile = (path: string): SourceObject[] => writtenIn(path, checkout.yaml(path).entries);
    const current = parent && (await this.#readAgain(parent, checkout, run));
    const beside = parent ? ((await (current && prepare(current, checkout, run).render())) ?? []) : inFile(file);
    const owner = beside.flatMap(ownersIn).find((each) => idOf(each) === target.id);
    const changed = this.#options.files.filter(({ path }) => checkout.isChanged(path) && !this.inputs.has(path));
    const known = [...beside, ...changed.flatMap(({ path }) => inFile(path)), ...this.#known()];
    return (owner && this.#targetsOf([owner], checkout, known)[0]) ?? null;
  }

  #known(): SourceObject[] {
    const plain = this.#options.files.filter(({ path }) => !this.inputs.has(path));
    return [
      ...plain.flatMap(({ path, reading }) => writtenIn(path, reading.entries)),
      ...this.renderings.flatMap(({ objects }) => objects),
    ];
  }

  #targetsOf(owners: Owner[], checkout: Checkout, known: SourceObject[]): Target[] {
    const { isExcluded, isListed } = this.#options;
    const find = kindFinder(owners.length > 0 ? known : []);
    const context = { checkout, isOwnUrl: this.#isOwnUrl, isListed };
    return owners
      .flatMap((owner) => ownedTarget(owner, { ...context, ofKind: (kind) => find(kind, owner.object) }) ?? [])
      .filter(({ file, source }) => !isExcluded(file) && !('folder' in source && isExcluded(source.folder)));
  }

  /**
   * An owner may deploy a folder that then needs no rendering of its own, so owners and what makes them come first.
   * A HelmRelease waits for the other owners, whose output it may refer to.
   */
  #nextTargets(waiting: Map<Target, Prepared>): Target[] {
    const known = this.#known();
    const owners = known.flatMap(ownersIn).filter((owner) => !this.#seenOwners.has(idOf(owner)));
    const owned = (isRelease: boolean): Target[] => {
      const some = owners.filter(({ kind }) => (kind === 'HelmRelease') === isRelease);
      for (const owner of some) this.#seenOwners.add(idOf(owner));
      return this.#targetsOf(some, this.checkout, known);
    };
    const stages = [
      () => owned(false),
      () => [...waiting].flatMap(([target, { parts }]) => (mentionsOwners(this.checkout, parts) ? target : [])),
      () => (owners.length > 0 ? [...waiting.keys()].filter(({ source }) => !('release' in source)) : []),
      () => owned(true),
      () => [...waiting.keys()],
    ];
    return stages.reduce<Target[]>((targets, stage) => (targets.length > 0 ? targets : stage()), []);
  }

  async #renderAll(run: Run): Promise<void> {
    const { files, markers, values } = this.#options;
    const paths = files.map(({ path }) => path);
    const { targets: waiting, parts } = await findFolderTargets(this.checkout, markers, paths, run);
    for (const path of [...parts, ...values]) this.inputs.add(path);
    const render = async (target: Target): Promise<Rendering> => {
      await waitForTimeSlice();
      const prepared = waiting.get(target) ?? prepare(target, this.checkout, run);
      waiting.delete(target);
      for (const path of prepared.parts) this.inputs.add(path);
      return renderPrepared(target, prepared);
    };
    for (let next = this.#nextTargets(waiting); next.length > 0; next = this.#nextTargets(waiting)) {
      if (this.renderings.length + next.length > MAX_TARGETS)
        throw new ProbedeckError(
          'bad-source',
          `There are over ${formatCount(MAX_TARGETS)} charts and overlays to render. Give -f a part of them.`,
        );
      const renderings = [...this.renderings, ...(await Promise.all(next.map(render)))];
      const replaced = replacedTargets(renderings, waiting.keys(), this.checkout);
      for (const target of replaced) waiting.delete(target);
      this.renderings = renderings.filter(({ target }) => !replaced.has(topOf(target)));
    }
  }
}
