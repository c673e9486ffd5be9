import { basename, join, posix, relative, resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import { listAt, stringAt, type JsonObject } from '../../../../model/collections/json';
import { TOOL_FOLDER } from '../../read/find-files';
import { slashed } from '../../slashed';
import type { Checkout } from '../checkout';
import { asRenderError, RenderError } from '../render-error';

export const CHART_FILE = 'Chart.yaml';
const MAX_FILES = 20_000;
const MAX_MIB = 256;

/** values-prod.yaml, values.prod.yaml, prod-values.yaml, values/prod.yaml and envs/prod/values.yaml */
const VALUES = /^(?=.*\.ya?ml$).*(?<![a-z])values(?![a-z])/i;
/** Any other file in a chart's folder, which may be a repository's root, is a file like any other. */
const PART = /^(?:(?:templates|charts|crds|ci|files|tests?)\/|(?:Chart|requirements|values)\.yaml$|values\.schema\.)/;

function nameIn(folder: string, path: string): string {
  return path.startsWith(folder + sep) ? slashed(relative(folder, path)) : '';
}

export function isEnvironmentValues(folder: string, path: string): boolean {
  const name = nameIn(folder, path);
  return VALUES.test(name) && !PART.test(name) && !/^examples?\//.test(name);
}

export function isPartOfChart(folder: string, path: string): boolean {
  return VALUES.test(nameIn(folder, path)) || PART.test(nameIn(folder, path));
}

export function metadataOf(checkout: Checkout, folder: string): JsonObject {
  return checkout.yaml(join(folder, CHART_FILE)).entries[0]?.manifest ?? {};
}

/** Helm applies .helmignore itself. This only saves copying the rest of a repository whose root is a chart. */
function ignoredIn(checkout: Checkout, folder: string): (name: string) => boolean {
  const file = join(folder, '.helmignore');
  const lines = checkout.isFile(file) ? checkout.text(file).split('\n') : [];
  const rules = new Set(lines.map((line) => line.trim()));
  if ([...rules].some((rule) => rule.startsWith('!'))) return () => false;
  return (name) => rules.has(name) || rules.has(`/${name}`) || rules.has(`${name}/`) || rules.has(`/${name}/`);
}

/** The files of a chart and of its subcharts. It goes on after a problem, so that all its inputs are known. */
export class ChartFiles {
  /** The real path of each, by its path in the chart. */
  readonly paths = new Map<string, string>();
  problem: RenderError | null = null;
  readonly #checkout: Checkout;
  /** The folder of each chart in `paths`, by what Helm calls it: "web/charts/cache". */
  readonly #folders = new Map<string, string>();
  #size = 0;

  constructor(checkout: Checkout, folder: string) {
    this.#checkout = checkout;
    this.#attempt(() => {
      this.#addFolder(folder, '', []);
      this.#addSubcharts('', stringAt(metadataOf(checkout, folder), ['name']) ?? '', [folder]);
    });
  }

  parts(): string[] {
    return [...this.paths].flatMap(([name, path]) => (PART.test(name) ? path : []));
  }

  /** The file for a template's name as Helm prints it, or the nearest Chart.yaml if it is in an archive. */
  fileOf(template: string): string | undefined {
    let chart = template;
    while (!this.#folders.has(chart) && chart.includes('/')) chart = chart.slice(0, chart.lastIndexOf('/'));
    const folder = this.#folders.get(chart) ?? '';
    return this.paths.get(folder + template.slice(chart.length + 1)) ?? this.paths.get(folder + CHART_FILE);
  }

  #attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.problem ??= asRenderError(error);
    }
  }

  #addFolder(folder: string, prefix: string, above: string[]): void {
    const checkout = this.#checkout;
    const real = checkout.resolve(folder);
    if (above.includes(real)) throw new RenderError(`${checkout.nameOf(folder)} links to one of its parent folders`);
    const isIgnored = above.length === 0 ? ignoredIn(checkout, real) : () => false;
    for (const path of checkout.list(real)) {
      const name = basename(path);
      if (TOOL_FOLDER.test(name) || isIgnored(name)) continue;
      if (this.paths.size > MAX_FILES || this.#size > MAX_MIB * 2 ** 20)
        throw new RenderError(`it has over ${MAX_FILES} files or ${MAX_MIB} MiB, so list other folders in .helmignore`);
      this.#attempt(() => {
        if (checkout.isFolder(path)) return this.#addFolder(path, `${prefix}${name}/`, [...above, real]);
        if (!checkout.isFile(path)) return;
        this.#size += checkout.bytes(path).length + 1;
        this.paths.set(prefix + name, checkout.resolve(path));
      });
    }
  }

  #yamlAt(name: string): JsonObject | undefined {
    const path = this.paths.get(name);
    return path === undefined ? undefined : this.#checkout.yaml(path).entries[0]?.manifest;
  }

  /** A `file://` dependency is taken from its folder, as "helm dependency build" would take it. */
  #addSubcharts(prefix: string, chart: string, folders: string[]): void {
    this.#folders.set(chart, prefix);
    const listings = [CHART_FILE, 'requirements.yaml'].map((name) => this.#yamlAt(prefix + name));
    const dependencies = listings.flatMap((listing) => listAt(listing, ['dependencies']));
    const within = [...this.paths.keys()].filter((name) => name.startsWith(`${prefix}charts/`));
    const subcharts = new Map<string | undefined, { at: string; folder: string }>();
    for (const file of within.filter((name) => /^charts\/[^/]+\/Chart\.yaml$/.test(name.slice(prefix.length)))) {
      const folder = resolve(this.paths.get(file) ?? '', '..');
      subcharts.set(stringAt(this.#yamlAt(file), ['name']), { at: `${posix.dirname(file)}/`, folder });
    }
    for (const [index, dependency] of dependencies.entries()) {
      const [name, repository] = ['name', 'repository'].map((key) => stringAt(dependency, [key]));
      if (subcharts.has(name) || !repository?.startsWith('file://')) continue;
      const folder = this.#checkout.resolve(resolve(folders.at(-1) ?? '', repository.slice('file://'.length)));
      if (!this.#checkout.isFile(join(folder, CHART_FILE))) continue;
      const isArchive = picomatch(`${prefix}charts/${name?.replace(/[^\w-]/g, '?')}-?(v)[0-9]*.tgz`);
      for (const file of within) if (isArchive(file)) this.paths.delete(file);
      const at = `${prefix}charts/local-dependency-${index}/`;
      subcharts.set(name, { at, folder });
      this.#addFolder(folder, at, []);
    }
    for (const [name, { at, folder }] of subcharts) {
      if (folders.includes(folder)) throw new RenderError('it depends on itself');
      const uses = dependencies.filter((dependency) => stringAt(dependency, ['name']) === name);
      for (const alias of new Set([name, ...uses.flatMap((use) => stringAt(use, ['alias']) ?? [])]))
        this.#addSubcharts(at, `${chart}/charts/${alias}`, [...folders, folder]);
    }
  }
}
