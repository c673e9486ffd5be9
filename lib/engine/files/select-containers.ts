import { basename, dirname } from 'node:path';
import { ProbedeckError } from '../../model/api/errors';
import { groupBy, isSome } from '../../model/collections/some';
import type { ObjectRef } from '../../model/kubernetes/records';
import type { ProbeType } from '../../model/probe/probe';
import { listSome } from '../../model/text/format';
import { CHART_FILE } from '../../sources/files/render/helm/chart-files';
import type { FileContainer } from './file-containers';
import { MOST_LISTED, notFound, withName } from './workload-names';

export interface Selection {
  /** KIND/NAME, as kubectl takes it. */
  workload: string;
  container?: string;
  /** Whole segments of the name of a file or an environment, to tell workloads of one name apart. */
  in?: string;
  /** Every workload of that name. */
  all?: boolean;
}

function refOf({ container }: FileContainer): ObjectRef {
  return container.workload.ref;
}

function originOf(found: FileContainer): string {
  return found.rendered?.target.environment ?? refOf(found).file ?? found.template?.object.file.name ?? '';
}

function segmentsOf(path: string): string[] {
  return path.split(/[/\\]| > /).filter((segment) => segment !== '' && segment !== '.');
}

/** "prod" of values-prod.yaml, prod.values.yaml or prod.yaml. */
function environmentOf(segment: string): string {
  return segment.replace(/^values[-_.](?=.+\.ya?ml$)|(?:[-_.]values)?\.ya?ml$/g, '');
}

function isIn(origin: string, part: string): boolean {
  const [own, wanted] = [segmentsOf(origin), segmentsOf(part)];
  const isAt = (name: string, index: number): boolean => [own[index], environmentOf(own[index] ?? '')].includes(name);
  return wanted.length > 0 && own.some((_, start) => wanted.every((name, index) => isAt(name, start + index)));
}

function within(named: FileContainer[], { workload, in: part }: Selection): FileContainer[] {
  if (part === undefined) return named;
  const exact = named.filter((found) => originOf(found) === part);
  const matching = exact.length > 0 ? exact : named.filter((found) => isIn(originOf(found), part));
  if (matching.length > 0) return matching;
  throw notFound(`There is no ${workload} in ${part}. It is in`, named.map(originOf));
}

/** With none named: the only one, or the only one that has these probes. */
function containerOf(own: FileContainer[], { workload, container }: Selection, types: ProbeType[]): FileContainer {
  const nameOf = (found: FileContainer): string => found.container.spec.name;
  const probed = own.filter((found) => found.container.spec.role !== 'init');
  const having = probed.filter((found) => types.every((type) => found.container.spec.probes[type]));
  const [only, ...more] = container
    ? own.filter((found) => nameOf(found) === container)
    : probed.length > 1
      ? having
      : probed;
  if (only && more.length === 0) return only;
  const problem = container ? `has no container ${container}.` : 'has several containers. Name one with -c.';
  throw notFound(`${workload} ${problem} It has`, probed.map(nameOf));
}

/** The folder of a chart that is rendered with its defaults alone. */
function defaultsFolderOf({ rendered }: FileContainer): string | null {
  return rendered && !rendered.target.owner && basename(rendered.target.file) === CHART_FILE
    ? dirname(rendered.target.file)
    : null;
}

/** A values file that is given with -f stands for its environment, and a chart's folder for the chart's defaults. */
function asGiven(named: FileContainer[], paths: readonly string[]): FileContainer[] {
  const byFile = named.filter(
    ({ rendered }) => rendered?.target.owner === null && paths.includes(rendered.target.file),
  );
  const byFolder = named.filter((found) => paths.includes(defaultsFolderOf(found) ?? ''));
  return paths.length === 1 ? ([byFile, byFolder].find(isSome) ?? named) : named;
}

export interface Selected {
  selected: FileContainer[];
  /** The same container in the environments that build on the selected chart's defaults. */
  inheriting: FileContainer[];
}

/** Throws, with what there is to choose from, unless the selection is clear. `paths` are the real ones of -f. */
export async function selectContainers(
  all: FileContainer[],
  selection: Selection,
  types: ProbeType[],
  paths: readonly string[],
): Promise<Selected> {
  const named = await withName(all, selection.workload);
  const there = selection.all || selection.in !== undefined ? within(named, selection) : asGiven(named, paths);
  const exact = there.filter((found) => selection.workload.endsWith(`/${refOf(found).name}`));
  const chosen = selection.all || exact.length === 0 ? there : exact;
  const workloads = groupBy(chosen, (found) => refOf(found).uid);
  if (workloads.length > 1 && !selection.all) {
    const places = workloads.map(([first]) => `${originOf(first)} (namespace ${refOf(first).namespace})`);
    throw new ProbedeckError(
      'bad-request',
      `There are ${workloads.length} of ${selection.workload}: in ${listSome(places, MOST_LISTED)}. Choose one with --in or -n, or change them all with --all.`,
    );
  }
  const selected = workloads.map((own) => containerOf(own, selection, types));
  const inherits = ({ rendered, container }: FileContainer, from: FileContainer): boolean =>
    rendered?.target.owner === null &&
    'folder' in rendered.target.source &&
    rendered.target.source.folder === defaultsFolderOf(from) &&
    container.spec.name === from.container.spec.name;
  return {
    selected,
    inheriting: named.filter((found) => !chosen.includes(found) && selected.some((from) => inherits(found, from))),
  };
}
