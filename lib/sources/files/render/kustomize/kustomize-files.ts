import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { readYaml } from '../../../../formats/yaml/yaml-format';
import type { JsonObject } from '../../../../model/collections/json';
import { KUSTOMIZATIONS } from '../../read/file-roles';
import { slashed } from '../../slashed';
import type { Checkout } from '../checkout';
import { excerptsIn, partOf } from '../excerpt';
import { asRenderError, RenderError } from '../render-error';
import { PATCH_LISTS, patchesIn, type Patch } from './patches';
import { filesNamedIn, isInline, isKey, isRemote } from './references';

export const RESOURCE_LISTS = ['resources', 'bases'];
const PLUGIN_LISTS = ['generators', 'transformers', 'validators'];
const BY_HAND = 'so pipe the output of "kustomize build" to "-f -"';

export function kustomizationIn(checkout: Checkout, folder: string): string | undefined {
  return KUSTOMIZATIONS.map((name) => join(folder, name)).find((path) => checkout.isFile(path));
}

function asDocuments(values: unknown[]): string {
  return values.map((value) => JSON.stringify(value)).join('\n---\n');
}

/**
 * The files that a kustomization reads. Kustomize has no switch against the network, so each reference is checked here,
 * and it gets what was checked, as JSON, which no two parsers read differently.
 * It goes on after a problem, so that all its inputs are known.
 */
export class KustomizeFiles {
  /** What Kustomize gets in place of each. */
  readonly contents = new Map<string, Buffer | string>();
  /** Weakest first, each with the resource files that it can reach. */
  readonly patches: (Patch & { reach: ReadonlySet<string> })[] = [];
  problem: RenderError | null = null;
  readonly #checkout: Checkout;
  readonly #resources = new Map<string, ReadonlySet<string>>();

  constructor(checkout: Checkout) {
    this.#checkout = checkout;
  }

  /** Adds a resource file, or a folder with a kustomization, and returns its real path. */
  add(path: string): string {
    return this.#attempt(undefined, () => this.#addResource(path, new Set(), null)) ?? path;
  }

  /** The first resource that is not valid YAML, which says more than Kustomize's own error may. */
  brokenResource(): RenderError | undefined {
    const files = new Set([...this.#resources.values()].flatMap((reach) => [...reach]));
    for (const file of files) this.#attempt(undefined, () => this.#documentsIn(file));
    return this.problem ?? undefined;
  }

  #attempt<Result>(place: RenderError['place'], work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      const { message, place: nearer } = asRenderError(error);
      this.problem ??= new RenderError(message, nearer ?? place);
      return undefined;
    }
  }

  /** A remote reference is not quoted, since it may hold a token. */
  #pathOf(folder: string, reference: string): string {
    if (isRemote(reference)) throw new RenderError(`it needs a remote file, which is not fetched, ${BY_HAND}`);
    const path = resolve(folder, reference);
    const climbsOut = relative(this.#checkout.root, folder).split(sep).filter(Boolean).length < climbOf(reference);
    if (isAbsolute(reference) || climbsOut)
      throw new RenderError('it needs a file outside the checkout, so put that inside, or add its folder with -f');
    return path;
  }

  #addFile(path: string): void {
    if (!this.contents.has(path)) this.contents.set(path, this.#checkout.bytes(path));
  }

  #documentsIn(path: string): JsonObject[] {
    this.#addFile(path);
    const { entries, problems } = this.#checkout.yaml(path);
    if (problems[0]) throw new RenderError(problems[0].reason, { file: path, line: problems[0].line ?? undefined });
    return entries.map(({ manifest }) => manifest);
  }

  /** The files that a plugin's configuration names are relative to the kustomization that uses it. */
  #addPlugins(configs: JsonObject[], user: string): string {
    for (const config of configs) {
      if (config.apiVersion !== 'builtin' || config.kind === 'HelmChartInflationGenerator')
        throw new RenderError(`it uses a plugin, which is not run, ${BY_HAND}`);
      for (const name of filesNamedIn(config)) this.#addFile(this.#pathOf(user, name));
    }
    return asDocuments(configs);
  }

  /** `user` is the folder that takes it as a plugin's configuration, if one does. */
  #addResource(path: string, reach: Set<string>, user: string | null, isComponent = false): string {
    const real = this.#checkout.resolve(path);
    if (this.#checkout.isFolder(real)) {
      const key = `${real}\0${user}`;
      if (isComponent && this.#resources.get(key) === reach) return real;
      const own = isComponent ? reach : new Set<string>();
      if (isComponent || !this.#resources.has(key)) {
        this.#resources.set(key, own);
        this.#addKustomization(real, own, user);
      }
      for (const file of [...(this.#resources.get(key) ?? [])]) reach.add(file);
    } else if (user) this.contents.set(real, this.#addPlugins(this.#documentsIn(real), user));
    else {
      this.#addFile(real);
      reach.add(real);
    }
    return real;
  }

  #addKustomization(folder: string, reach: Set<string>, user: string | null): void {
    const file = kustomizationIn(this.#checkout, folder);
    if (!file) throw new RenderError(`${this.#checkout.nameOf(folder)} has no kustomization.yaml`);
    const fields = { ...this.#documentsIn(file)[0] };
    const [written] = excerptsIn(this.#checkout, file);
    const inOrder = Object.keys(fields).sort(
      (a, b) => Number(isKey(b, RESOURCE_LISTS)) - Number(isKey(a, RESOURCE_LISTS)),
    );
    for (const key of inOrder) {
      const at = (...path: string[]): RenderError['place'] => ({ file, line: written?.lineOf([key, ...path]) });
      const items = [fields[key] ?? []].flat();
      if (items.length === 0) continue;
      if (isKey(key, ['helmCharts', 'helmChartInflationGenerator']))
        this.problem ??= new RenderError(`its helmCharts are not fetched or run, ${BY_HAND}`, at());
      // A patch could change which file a plugin reads.
      if (user && !isKey(key, ['apiVersion', 'kind', 'metadata', ...RESOURCE_LISTS]))
        this.problem ??= new RenderError(`it changes the configuration of a plugin, ${BY_HAND}`, at());
      if (isKey(key, [...RESOURCE_LISTS, 'components', ...PLUGIN_LISTS]))
        fields[key] = items.map((item, index) =>
          this.#attempt(at(String(index)), () => this.#addListed(key, String(item), folder, reach, user)),
        );
      for (const name of filesNamedIn({ [key]: fields[key] }))
        this.#attempt(at(), () => this.#addFile(this.#pathOf(folder, name)));
    }
    this.contents.set(file, asDocuments([fields]));
    const files = { checkout: this.#checkout, folder };
    if (!written || this.problem) return;
    for (const list of PATCH_LISTS)
      this.patches.push(...patchesIn(partOf(written, [list]), files).map((patch) => ({ ...patch, reach })));
  }

  /** Returns what to list in its place. */
  #addListed(key: string, item: string, folder: string, reach: Set<string>, user: string | null): string {
    const isPlugin = isKey(key, PLUGIN_LISTS);
    if (isPlugin && isInline(item))
      return this.#addPlugins(
        readYaml(item).entries.map(({ manifest }) => manifest),
        folder,
      );
    const real = this.#addResource(
      this.#pathOf(folder, item),
      reach,
      isPlugin ? folder : user,
      isKey(key, ['components']),
    );
    return `./${slashed(relative(folder, real))}`;
  }
}

/** How many folders a reference goes up. One that leaves the checkout and comes back would leave the copy. */
function climbOf(reference: string): number {
  return join(reference)
    .split(sep)
    .filter((step) => step === '..').length;
}
