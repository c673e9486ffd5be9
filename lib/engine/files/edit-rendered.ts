import { typesIn } from '../../model/probe/probe';
import { editBetween } from '../../model/probe/probe-edit';
import type { FileSet } from '../../sources/files/file-set';
import { Draft } from '../../sources/files/placement/draft';
import type { WantedChange } from '../../sources/files/placement/goal';
import { describeSideEffects, place } from '../../sources/files/placement/place';
import type { Repository } from '../../sources/files/render/repository';
import { rewritesOf } from '../../sources/files/write/draft-rewrites';
import type { ContainerEdit } from './file-containers';
import type { PendingEdits } from './pending-edits';

export interface RenderedEdits {
  edits: readonly ContainerEdit[];
  /** These may come about too, and are not sought. */
  allowed?: readonly ContainerEdit[];
  allowSideEffects?: boolean;
}

function wantedIn(repository: Repository, edits: readonly ContainerEdit[]): (WantedChange & { subject: string })[] {
  return edits.flatMap(({ container: { spec }, subject, rendered, probes }) => {
    if (rendered?.repository !== repository) return [];
    const edited = typesIn(probes).map((type) => [type, editBetween(spec.probes[type], probes[type] ?? null)]);
    return { subject, object: rendered.object, container: spec.name, probes: Object.fromEntries(edited) };
  });
}

async function placeIn(repository: Repository, request: RenderedEdits, pending: PendingEdits): Promise<Draft> {
  // A file with a HelmRelease in it may hold a plain workload too, which is edited already.
  const bare = Draft.of(repository);
  let draft = Draft.of(repository, new Map([...pending.texts].filter(([file]) => bare.usersOf({ file }).length > 0)));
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
  for (const repository of files.repositories) {
    try {
      const rewrites = await rewritesOf(await placeIn(repository, request, pending), files);
      const own = rewrites.filter(({ before, after }) => pending.current(before).text !== after.text);
      await pending.add(own.map((rewrite) => ({ ...rewrite, probes: 0, added: 0 })));
    } catch (error) {
      pending.refuse(error);
    }
  }
}
