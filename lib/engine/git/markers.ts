import { join } from 'node:path';
import { listAt, stringAt, valueAt } from '../../model/collections/json';
import type { Deployer, ObjectRef } from '../../model/kubernetes/records';
import { everyContainer } from '../../model/kubernetes/records';
import type { OwnerLink } from '../../model/kubernetes/workload';
import { DEPLOY_TOOLS } from '../../owners/tool-registry';
import { fluxReleaseName } from '../../sources/files/render/owners/flux';
import { ownersIn } from '../../sources/files/render/owners/owned-targets';
import type { Owner } from '../../sources/files/render/target';
import type { Finder } from '../../sources/source';
import type { RenderedCommit } from './rendered-commit';

/** What the cluster tells of where an object comes from. */
export interface Markers {
  target: ObjectRef;
  deployer: Deployer | null;
  containers: { name: string; image: string }[];
  finder: Finder | null;
}

/** What an owner that is not rendered says that it deploys. Paths are absolute. */
export interface Origin {
  folders: string[];
  release: string | null;
  /** The last of its values files, or null for none. Undefined where that is not known. */
  valuesFile?: string | null;
}

export function markersOf(target: ObjectRef, record: OwnerLink['record'], finder: Finder | null): Markers {
  const containers = record?.type === 'workload' ? everyContainer(record.template) : [];
  return { target, deployer: record?.deployer ?? null, containers, finder };
}

/** "Application web", for a tool that has such an object. */
export function ownerLabel({ deployer }: Markers): string | null {
  const kind = deployer && DEPLOY_TOOLS[deployer.tool].settings?.kind;
  return kind && deployer.name ? `${kind} ${deployer.name}` : null;
}

export function isMarkedOwner(markers: Markers, owner: Owner | null | undefined): boolean {
  const namespace = markers.deployer?.namespace;
  if (!owner || ownerLabel(markers) !== `${owner.kind} ${owner.name}`) return false;
  return !namespace || !owner.namespace || namespace === owner.namespace;
}

/** From the cluster, or else from the checkout. */
async function ownerManifest(commit: RenderedCommit, markers: Markers): Promise<unknown> {
  const { deployer, finder } = markers;
  const kind = deployer && DEPLOY_TOOLS[deployer.tool].settings;
  if (!kind || !deployer.name) return null;
  const { name, namespace } = deployer;
  const written = commit.objectsNamed(name).flatMap(ownersIn);
  const [only, ...more] = written.filter((owner) => isMarkedOwner(markers, owner));
  const live = await finder?.find({ ...kind, name, namespace }, { fresh: false });
  return live ?? (more.length === 0 ? only?.object.entry.manifest : null);
}

export async function originOf(commit: RenderedCommit, markers: Markers): Promise<Origin> {
  const { root } = commit.repository;
  const { tool, name = null } = markers.deployer ?? {};
  const spec = valueAt(await ownerManifest(commit, markers), ['spec']);
  const pathsAt = (parts: unknown[], ...keys: string[]): string[] =>
    parts.flatMap((part) => stringAt(part, keys) ?? []).map((path) => join(root, path));

  if (tool === 'helm') return { folders: [], release: name };
  if (tool === 'flux-kustomization') return { folders: pathsAt([spec], 'path'), release: null };
  if (tool === 'flux-helm') return { folders: [], release: name && fluxReleaseName(name, spec) };
  if (tool !== 'argo-cd') return { folders: [], release: null };

  const sources = [...listAt(spec, ['sources']), valueAt(spec, ['source'])];
  const folders = pathsAt(sources, 'path');
  const helm = sources.map((source) => valueAt(source, ['helm'])).find(Boolean);
  const release = stringAt(helm, ['releaseName']) ?? name;
  if (!folders[0]) return { folders, release };
  const last = listAt(helm, ['valueFiles']).map(String).at(-1);
  // `$name/…` and `/…` are from the top of a repository.
  const fromTop = last && /^(?:\$[\w-]+)?\/(.*)/.exec(last)?.[1];
  return { folders, release, valuesFile: last ? join(fromTop ? root : folders[0], fromTop || last) : null };
}
