import { basename } from 'node:path';
import { isHcl } from '../../formats/registry';
import { stringAt } from '../../model/collections/json';
import { uniqueBy } from '../../model/collections/some';
import { groupOf } from '../../model/kubernetes/records';
import { isInside } from '../../sources/files/render/checkout';
import { CHART_FILE } from '../../sources/files/render/helm/chart-files';
import type { Rendering, SourceObject } from '../../sources/files/render/target';
import { isMarkedOwner, originOf, type Markers, type Origin } from './markers';
import { hasImageOf, isLoneChart, releasesOf } from './releases';
import type { RenderedCommit } from './rendered-commit';

/** An object in the checkout that may be the one in the cluster. */
export interface Candidate {
  /** Its file, overlay, chart or values file, from the top of the checkout. */
  label: string;
  object: SourceObject;
  /** Where it comes from a rendering that is not among the repository's own. */
  release: Rendering | null;
}

export interface Sources {
  candidates: Candidate[];
  /** What could not be rendered, and might have been another candidate. */
  unrendered: Rendering[];
  /** Even a single candidate needs a person's word. */
  isDoubtful: boolean;
}

function isObjectOf({ target }: Markers, { entry: { manifest }, target: from }: SourceObject): boolean {
  const namespace = stringAt(manifest, ['metadata', 'namespace']) ?? from?.namespace;
  // A chart that nothing installs is rendered in a namespace that is only a guess.
  const isGuess = from?.namespace === undefined && isLoneChart({ target: from });
  return (
    manifest.kind === target.kind &&
    groupOf({ apiVersion: String(manifest.apiVersion) }) === groupOf(target) &&
    stringAt(manifest, ['metadata', 'name']) === target.name &&
    (!namespace || !target.namespace || namespace === target.namespace || (isGuess && namespace === 'default'))
  );
}

function labelOf({ repository }: RenderedCommit, { target, file }: SourceObject): string {
  if (!target) return repository.checkout.nameOf(file);
  return isLoneChart({ target }) && basename(target.file) === CHART_FILE
    ? `${target.environment} (default values)`
    : target.environment;
}

function toSources(markers: Markers, all: Candidate[], unrendered: Rendering[], isDoubtful = false): Sources {
  const sameImage = all.filter(({ object }) => hasImageOf(markers, object));
  const candidates = uniqueBy(sameImage.length > 0 ? sameImage : all, ({ label }) => label);
  return { candidates, unrendered, isDoubtful: isDoubtful || unrendered.length > 0 };
}

/** Whether it is the kind of source that the markers tell of. */
function agrees({ deployer }: Markers, { folders }: Origin, { object: { target, file }, release }: Candidate): boolean {
  const place = target && 'folder' in target.source ? target.source.folder : file;
  const tool = deployer?.tool;
  if (folders.length > 0) return folders.some((folder) => isInside(folder, place));
  if (tool === 'terraform' || tool === 'waypoint') return isHcl(basename(file));
  return tool === 'helm' || tool === 'flux-helm' ? release !== null : !target?.owner;
}

export async function findSources(commit: RenderedCommit, markers: Markers): Promise<Sources> {
  const fits = (object: SourceObject): boolean => isObjectOf(markers, object);
  const toCandidate = (object: SourceObject, release: Rendering | null = null): Candidate => ({
    label: labelOf(commit, object),
    object,
    release,
  });

  const named = commit
    .objectsNamed(markers.target.name)
    .filter(fits)
    .map((object) => toCandidate(object));
  const owners = commit.repository.renderings.filter(({ target }) => isMarkedOwner(markers, target.owner));
  // An owner that is here leaves no room for another source.
  if (owners.length > 0) {
    const owned = named.filter(({ object }) => isMarkedOwner(markers, object.target?.owner));
    return toSources(
      markers,
      owned,
      owners.filter(({ problem }) => problem),
    );
  }

  const origin = await originOf(commit, markers);
  const { folders, release } = origin;
  const renderings = release
    ? await commit.once([markers.target, markers.deployer, origin], () =>
        releasesOf(commit, markers, { ...origin, release }, fits),
      )
    : [];
  const releases = renderings.flatMap((each) => each.objects.filter(fits).map((object) => toCandidate(object, each)));
  const all = [...releases, ...named.filter(({ object }) => !release || !isLoneChart(object))];

  const agreeing = all.filter((candidate) => agrees(markers, origin, candidate));
  const failed = commit.repository.renderings.filter(({ problem }) => problem);
  if (agreeing.length === 0) return toSources(markers, all, failed, true);
  if (folders.length > 0) return toSources(markers, agreeing, []);
  // Many charts give a release's name to their Deployment.
  const isOnlyNamed = agreeing.every((each) => each.release && !hasImageOf(markers, each.object));
  return toSources(
    markers,
    agreeing,
    failed.filter(({ target }) => !target.owner),
    isOnlyNamed,
  );
}
