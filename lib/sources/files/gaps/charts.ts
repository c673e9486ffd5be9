import { basename, dirname, relative, resolve, sep } from 'node:path';
import type { Gap } from '../../../model/api/status';
import { unreadIn } from './file-gap';
import type { ManifestFile } from '../read/manifest-file';

const PROBLEM = { line: null, reason: 'charts are not rendered, so audit the output of "helm template"' };

/** Any other file in a chart's folder, which may be a repository's root, is not the chart's. */
function isPart(pathInChart: string): boolean {
  const [first = '', ...rest] = pathInChart.split(sep);
  return rest.length > 0
    ? ['templates', 'charts', 'ci'].includes(first)
    : first === 'Chart.yaml' || first.includes('values');
}

/** The Helm charts among some files. Each is one gap, however many templates and subcharts it has. */
export class Charts {
  readonly #files: readonly ManifestFile[];
  /** The name of each Chart.yaml, by its folder. */
  readonly #charts: Map<string, string>;

  constructor(files: readonly ManifestFile[]) {
    const names = files.map(({ name }) => name).filter((name) => basename(name) === 'Chart.yaml');
    this.#files = names.length > 0 ? files : [];
    this.#charts = new Map(names.map((name) => [dirname(resolve(name)), name]));
  }

  /** Whether a chart's own gap stands for this one. */
  covers({ file }: Gap): boolean {
    return file !== undefined && this.#chartOf(file) !== undefined;
  }

  /** A chart of plain manifests with no dependencies has been read whole, and has none. */
  gaps(covered: readonly Gap[]): Gap[] {
    const needsHelm = this.#files.filter(({ text }) => text.includes('{{') || /^dependencies:/m.test(text));
    const unread = [...needsHelm.map(({ name }) => name), ...covered.flatMap(({ file }) => file ?? [])];
    const charts = new Set(unread.flatMap((file) => this.#chartOf(file) ?? []));
    return [...charts].map((chart) => unreadIn(chart, PROBLEM, 'the Helm chart'));
  }

  /** The outermost one that the file is part of. */
  #chartOf(file: string): string | undefined {
    let chart: string | undefined;
    for (let at = resolve(file); at !== dirname(at); at = dirname(at)) {
      const name = this.#charts.get(dirname(at));
      if (name && isPart(relative(dirname(at), file))) chart = name;
    }
    return chart;
  }
}
