import { listAt, stringAt, valueAt } from '../../../../model/collections/json';
import { asRenderError, RenderError } from '../render-error';
import type { Owner, SourceObject, Target } from '../target';
import { readApplication } from './argo-cd';
import { readFluxKustomization, readHelmRelease } from './flux';
import type { OwnerContext, SourceReader } from './owner-parts';

const KINDS: Record<Owner['kind'], { group: string; read: SourceReader }> = {
  Application: { group: 'argoproj.io', read: readApplication },
  HelmRelease: { group: 'helm.toolkit.fluxcd.io', read: readHelmRelease },
  Kustomization: { group: 'kustomize.toolkit.fluxcd.io', read: readFluxKustomization },
};

/** For text that is not rendered yet. */
export const MENTIONS_OWNERS = /argoproj\.io\/v1alpha1|toolkit\.fluxcd\.io\/v/;

/** An Application with several sources is an owner once for each. */
export function ownersIn(object: SourceObject): Owner[] {
  const { manifest } = object.entry;
  const kind = Object.keys(KINDS).find((each): each is Owner['kind'] => each === manifest.kind);
  const name = stringAt(manifest, ['metadata', 'name']);
  if (!kind || !name || !stringAt(manifest, ['apiVersion'])?.startsWith(`${KINDS[kind].group}/`)) return [];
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
    const read = KINDS[owner.kind].read(owner, context);
    const isRepeat = read && ancestors.some((each) => !each.owner && folderOf(each) === folderOf(read));
    return read && !isRepeat ? { ...target, ...read } : null;
  } catch (error) {
    return { ...target, namespace: undefined, source: asRenderError(error) };
  }
}
