import { uniqueBy } from '../../model/collections/some';
import { typesIn } from '../../model/probe/probe';
import { editBetween } from '../../model/probe/probe-edit';
import { FileSet } from '../../sources/files/file-set';
import { Draft } from '../../sources/files/placement/draft';
import type { WantedChange } from '../../sources/files/placement/goal';
import { describeSideEffects, place } from '../../sources/files/placement/place';
import { STANDARD_INPUT } from '../../sources/files/read/find-files';
import type { Repository } from '../../sources/files/render/repository';
import { rewritesOf } from '../../sources/files/write/draft-rewrites';
import type { EditOptions } from './edit-report';
import type { ContainerEdit } from './file-containers';
import type { PendingEdits } from './pending-edits';

export interface RenderedEdits extends EditOptions {
  edits: readonly ContainerEdit[];
  /** These may come about too, and are not sought. */
  allowed?: readonly ContainerEdit[];
}

function wantedIn(repository: Repository, edits: readonly ContainerEdit[]): (WantedChange & { subject: string })[] {
  return edits.flatMap(({ container: { spec }, subject, rendered, probes }) => {
    if (rendered?.repository !== repository) return [];
    const edited = typesIn(probes).map((type) => [type, editBetween(spec.probes[type], probes[type] ?? null)]);
    return { subject, object: rendered.object, container: spec.name, probes: Object.fromEntries(edited) };
  });
}

async function startOf(
  repository: Repository,
  { paths, exclude = [], values }: EditOptions,
  pending: PendingEdits,
): Promise<Draft> {
  // An environment that is excluded must not change either, so it is rendered to be compared.
  const whole =
    exclude.length > 0
      ? await FileSet.open(
          paths.filter((path) => path !== STANDARD_INPUT),
          [],
          [],
          values,
        )
      : null;
  const others = whole?.repositories.find(({ root }) => root === repository.root)?.renderings ?? [];
  const renderings = uniqueBy([...repository.renderings, ...others], ({ target }) => target.id);
  // A file with a HelmRelease in it may hold a plain workload too, which is edited already.
  const bare = Draft.of(repository, new Map(), renderings);
  const texts = [...pending.texts].filter(([file]) => bare.usersOf({ file }).length > 0);
  return Draft.of(repository, new Map(texts), renderings);
}

async function placeIn(repository: Repository, request: RenderedEdits, pending: PendingEdits): Promise<Draft> {
  let draft = await startOf(repository, request, pending);
  const [changes, allowed] = [wantedIn(repository, request.edits), wantedIn(repository, request.allowed ?? [])];
  for (const [index, change] of changes.entries()) {
    const placement = await place(draft, change, [...changes.slice(index + 1), ...allowed]);
    const { subject } = change;
    if (placement.state === 'not-placed') pending.problems.push(`Cannot change ${subject}. ${placement.reason}`);
    else if (placement.sideEffects.length > 0 && !request.allowSideEffects) {
      const why = describeSideEffects(placement.sideEffects);
      pending.problems.push(`Did not change ${subject}. ${why} To make it anyway, add --allow-side-effects.`);
    } else {
      draft = placement.draft;
      continue;
    }
    if (placement.postRenderPatch) pending.patches.push({ subject, text: placement.postRenderPatch });
  }
  return draft;
}

/** For containers that a chart or a kustomization makes. One that fails costs only itself. */
export async function editRendered(files: FileSet, request: RenderedEdits, pending: PendingEdits): Promise<void> {
  for (const repository of files.repositories.filter((each) => wantedIn(each, request.edits).length > 0)) {
    try {
      const rewrites = await rewritesOf(await placeIn(repository, request, pending), files);
      const own = rewrites.filter(({ before, after }) => pending.current(before).text !== after.text);
      await pending.add(own.map((rewrite) => ({ ...rewrite, probes: 0, added: 0 })));
    } catch (error) {
      pending.refuse(error);
    }
  }
}
