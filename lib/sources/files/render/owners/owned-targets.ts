import { listAt, stringAt, valueAt, type JsonObject } from '../../../../model/collections/json';
import type { Checkout } from '../checkout';
import { asRenderError, RenderError } from '../render-error';
import type { Owner, SourceObject, Target } from '../target';
import { readApplication } from './argo-cd';
import { readFluxKustomization, readHelmRelease } from './flux';
import type { OwnerContext, SourceReader } from './owner-parts';

/** Owners that make owners could go on for ever. */
const MAX_DEPTH = 8;

const KINDS: Record<Owner['kind'], { group: string; read: SourceReader }> = {
  Application: { group: 'argoproj.io', read: readApplication },
  HelmRelease: { group: 'helm.toolkit.fluxcd.io', read: readHelmRelease },
  Kustomization: { group: 'kustomize.toolkit.fluxcd.io', read: readFluxKustomization },
};

/** Whether some files may make an owner when they are rendered. */
export function mentionsOwners(checkout: Checkout, paths: readonly string[]): boolean {
  const groups = Object.values(KINDS).map(({ group }) => `${group}/v`);
  return paths.some((path) => groups.some((group) => checkout.bytes(path).includes(group)));
}

/** One that was dumped from a cluster is not rendered: the dump shows what it made. */
export function ownerKindOf(manifest: JsonObject): Owner['kind'] | undefined {
  const kind = Object.keys(KINDS).find((each): each is Owner['kind'] => each === manifest.kind);
  const isOwner = kind && stringAt(manifest, ['apiVersion'])?.startsWith(`${KINDS[kind].group}/`);
  return isOwner && !valueAt(manifest, ['metadata', 'uid']) ? kind : undefined;
}

/** An Application with several sources is an owner once for each. */
export function ownersIn(object: SourceObject): Owner[] {
  const { manifest } = object.entry;
  const kind = ownerKindOf(manifest);
  if (!kind) return [];
  const name = stringAt(manifest, ['metadata', 'name']) ?? 'unnamed';
  const sources = listAt(manifest, ['spec', 'sources']).map((_, index) => ['spec', 'sources', String(index)]);
  const paths = kind !== 'Application' ? [['spec']] : sources.length > 0 ? sources : [['spec', 'source']];
  const namespace = stringAt(manifest, ['metadata', 'namespace']) ?? object.target?.namespace;
  return paths.flatMap((path) => (valueAt(manifest, path) ? { kind, name, namespace, object, path } : []));
}

function keyOf({ kind, namespace, name, path }: Owner): string {
  return [kind, namespace, name, path.at(-1)].join('/');
}

export function idOf(owner: Owner): string {
  return `${owner.object.target?.id ?? owner.object.file} > ${keyOf(owner)}`;
}

/** The targets whose output led to this one, nearest first. */
export function ancestorsOf({ owner }: Pick<Target, 'owner'>): Target[] {
  const parent = owner?.object.target;
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}

function folderOf({ source }: Pick<Target, 'source'>): string | undefined {
  return source instanceof RenderError ? undefined : source.folder;
}

/** Null for one that deploys plain manifests, or the folder that it came from itself, as a bootstrap does. */
export function ownedTarget(owner: Owner, context: OwnerContext): Target | null {
  const { checkout } = context;
  const { file, target: parent } = owner.object;
  const ancestors = ancestorsOf({ owner });
  if (ancestors.some((each) => each.owner && keyOf(each.owner) === keyOf(owner))) return null;
  const environment = `${parent?.environment ?? checkout.nameOf(file)} > ${owner.name}`;
  const target = { id: idOf(owner), environment, root: checkout.root, file, owner };
  try {
    if (ancestors.length > MAX_DEPTH) throw new RenderError(`it is nested in more than ${MAX_DEPTH} others`);
    const read = KINDS[owner.kind].read(owner, context);
    const isRepeat = read && ancestors.some((each) => !each.owner && folderOf(each) === folderOf(read));
    return read && !isRepeat ? { ...target, ...read } : null;
  } catch (error) {
    return { ...target, namespace: undefined, source: asRenderError(error) };
  }
}
