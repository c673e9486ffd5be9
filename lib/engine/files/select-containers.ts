import { basename, dirname } from 'node:path';
import { ProbedeckError } from '../../model/api/errors';
import { groupBy, isSome } from '../../model/collections/some';
import { stringAt } from '../../model/collections/json';
import type { ObjectRef } from '../../model/kubernetes/records';
import type { ProbeType } from '../../model/probe/probe';
import { listSome } from '../../model/text/format';
import { CHART_FILE } from '../../sources/files/render/helm/chart-files';
import type { FileContainer } from './file-containers';

export interface Selection {
  /** KIND/NAME, as kubectl takes it. */
  workload: string;
  container?: string;
  /** Part of the name of a file or an environment, to tell workloads of one name apart. */
  in?: string;
  /** Every workload of that name. */
  all?: boolean;
}

const SHORT_NAMES = new Map([
  ['deploy', 'deployment'],
  ['sts', 'statefulset'],
  ['ds', 'daemonset'],
  ['rs', 'replicaset'],
  ['rc', 'replicationcontroller'],
  ['cj', 'cronjob'],
  ['po', 'pod'],
]);
const MOST_LISTED = 20;

function refOf({ container }: FileContainer): ObjectRef {
  return container.workload.ref;
}

function originOf(found: FileContainer): string {
  return found.rendered?.target.environment ?? refOf(found).file ?? found.template?.object.file.name ?? '';
}

function notFound(message: string, present: string[]): ProbedeckError {
  return new ProbedeckError('not-found', `${message} ${listSome([...new Set(present)], MOST_LISTED)}.`);
}

/** By its name before an overlay gave it a prefix, or by its name in a release, which a chart alone does not tell. */
function isAlsoKnownAs(found: FileContainer, name: string): boolean {
  const { target, object } = found.rendered ?? {};
  if (stringAt(object?.excerpts[0]?.value, ['metadata', 'name']) === name) return true;
  return target?.owner === null && 'release' in target.source && name.endsWith(`-${refOf(found).name}`);
}

function withName(all: FileContainer[], workload: string): FileContainer[] {
  const [, typed, name = ''] = /^([a-z]+)(?:\.[\w.]+)?\/(.+)$/i.exec(workload) ?? [];
  if (!typed) throw new ProbedeckError('bad-request', 'Name the workload as KIND/NAME, as in deployment/web.');
  const kind = SHORT_NAMES.get(typed.toLowerCase()) ?? typed.toLowerCase().replace(/s$/, '');
  const ofKind = all.filter((found) => refOf(found).kind.toLowerCase() === kind);
  const named = ofKind.filter((found) => refOf(found).name === name || isAlsoKnownAs(found, name));
  if (named.length > 0) return named;
  const present = all.map(refOf).map((ref) => `${ref.kind}/${ref.name}`);
  if (present.length === 0) throw new ProbedeckError('not-found', 'There is no workload in these files.');
  throw notFound(`There is no ${workload} in these files. They have`, present);
}

function within(named: FileContainer[], { workload, in: part }: Selection): FileContainer[] {
  if (part === undefined) return named;
  const exact = named.filter((found) => originOf(found) === part);
  const matching = exact.length > 0 ? exact : named.filter((found) => originOf(found).includes(part));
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
export function selectContainers(
  all: FileContainer[],
  selection: Selection,
  types: ProbeType[],
  paths: readonly string[],
): Selected {
  const named = withName(all, selection.workload);
  const there = selection.all || selection.in ? within(named, selection) : asGiven(named, paths);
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
