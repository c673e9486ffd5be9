import { ProbedeckError } from '../../model/api/errors';
import { groupBy } from '../../model/collections/some';
import type { ObjectRef } from '../../model/kubernetes/records';
import type { ProbeType } from '../../model/probe/probe';
import { listSome } from '../../model/text/format';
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
  return refOf(found).file ?? found.template?.object.file.name ?? '';
}

function notFound(message: string, present: string[]): ProbedeckError {
  return new ProbedeckError('not-found', `${message} ${listSome([...new Set(present)], MOST_LISTED)}.`);
}

function withName(all: FileContainer[], workload: string): FileContainer[] {
  const [, typed, name] = /^([a-z]+)(?:\.[\w.]+)?\/(.+)$/i.exec(workload) ?? [];
  if (!typed) throw new ProbedeckError('bad-request', 'Name the workload as KIND/NAME, as in deployment/web.');
  const kind = SHORT_NAMES.get(typed.toLowerCase()) ?? typed.toLowerCase().replace(/s$/, '');
  const named = all.filter((found) => refOf(found).kind.toLowerCase() === kind && refOf(found).name === name);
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

/** Throws, with what there is to choose from, unless the selection is clear. */
export function selectContainers(all: FileContainer[], selection: Selection, types: ProbeType[]): FileContainer[] {
  const workloads = groupBy(within(withName(all, selection.workload), selection), (found) => refOf(found).uid);
  if (workloads.length === 1 || selection.all) return workloads.map((own) => containerOf(own, selection, types));
  const places = workloads.map(([first]) => `${originOf(first)} (namespace ${refOf(first).namespace})`);
  throw new ProbedeckError(
    'bad-request',
    `There are ${workloads.length} of ${selection.workload}: in ${listSome(places, MOST_LISTED)}. Choose one with --in or -n, or change them all with --all.`,
  );
}
