import { ProbedeckError } from '../../model/api/errors';
import { stringAt } from '../../model/collections/json';
import { listSome } from '../../model/text/format';
import type { FileContainer } from './file-containers';

const SHORT_NAMES = new Map([
  ['deploy', 'deployment'],
  ['sts', 'statefulset'],
  ['ds', 'daemonset'],
  ['rs', 'replicaset'],
  ['rc', 'replicationcontroller'],
  ['cj', 'cronjob'],
  ['po', 'pod'],
]);
export const MOST_LISTED = 20;

export function notFound(message: string, present: string[]): ProbedeckError {
  return new ProbedeckError('not-found', `${message} ${listSome([...new Set(present)], MOST_LISTED)}.`);
}

function nameOf({ container }: FileContainer): string {
  return container.workload.ref.name;
}

/** Before an overlay gave it a prefix. */
function writtenNameOf({ rendered }: FileContainer): string | undefined {
  return stringAt(rendered?.object.excerpts[0]?.value, ['metadata', 'name']);
}

/** A chart alone does not tell its release's name, so it is rendered with each that "shop-eu-web" may begin with. */
async function isNamedInRelease(found: FileContainer, name: string): Promise<boolean> {
  if (!found.rendered) return false;
  const { repository, target, object } = found.rendered;
  const words = name.split('-');
  if (target.owner || !('release' in target.source) || words.at(-1) !== nameOf(found).split('-').at(-1)) return false;
  const siblings = repository.renderings.find((each) => each.target.id === target.id)?.objects ?? [];
  const isAlike = ({ entry }: typeof object): boolean =>
    entry.template === object.entry.template && entry.manifest.kind === object.entry.manifest.kind;
  const position = siblings.filter(isAlike).indexOf(object);
  for (let length = 1; length < words.length; length++) {
    const source = { ...target.source, release: words.slice(0, length).join('-') };
    const rendering = await repository.render({ ...target, source }, new Map());
    if (stringAt(rendering?.objects.filter(isAlike)[position]?.entry.manifest, ['metadata', 'name']) === name)
      return true;
  }
  return false;
}

function noSuchWorkload(all: FileContainer[], workload: string, name: string): ProbedeckError {
  if (all.length === 0) return new ProbedeckError('not-found', 'There is no workload in these files.');
  const labelOf = (found: FileContainer): string => `${found.container.workload.ref.kind}/${nameOf(found)}`;
  const near = all.filter((found) => name.includes(nameOf(found)) || nameOf(found).includes(name));
  const missing = `There is no ${workload} in these files.`;
  return near.length > 0
    ? notFound(`${missing} Similar names:`, near.map(labelOf))
    : notFound(`${missing} They have`, all.map(labelOf));
}

/** The containers of each workload that KIND/NAME names. Throws where there is none. */
export async function withName(all: FileContainer[], workload: string): Promise<FileContainer[]> {
  const [, typed, name = ''] = /^([a-z]+)(?:\.[\w.]+)?\/(.+)$/i.exec(workload) ?? [];
  if (!typed) throw new ProbedeckError('bad-request', 'Name the workload as KIND/NAME, as in deployment/web.');
  const kind = SHORT_NAMES.get(typed.toLowerCase()) ?? typed.toLowerCase().replace(/s$/, '');
  const ofKind = all.filter(({ container }) => container.workload.ref.kind.toLowerCase() === kind);
  const named = ofKind.filter((found) => nameOf(found) === name || writtenNameOf(found) === name);
  if (named.length > 0) return named;
  const areInRelease = await Promise.all(ofKind.map((found) => isNamedInRelease(found, name)));
  if (!areInRelease.includes(true)) throw noSuchWorkload(all, workload, name);
  return ofKind.filter((_, index) => areInRelease[index]);
}
