import { viewRef } from '../../changes/change-view';
import { digest } from '../../inventory/identity';
import type { Proposal, ProposalItem } from '../../model/api/git';
import type { Viewer } from '../../model/api/people';
import { uniqueBy } from '../../model/collections/some';
import type { FileChange } from '../../sources/files/placement/draft';
import { commitMessage } from './commit-message';
import { isInSource } from './cures';
import { missingAt, type Asker, type Located, type LocatedAt } from './locate';
import { planEdits, withEdits } from './plan';
import { matchesCluster } from './wanted';

/** The next commit, and what becomes of each object. */
export interface CommitDraft extends Pick<Proposal, 'revision' | 'items' | 'questions' | 'message'> {
  files: FileChange[];
  changeIds: string[];
  /** The sources' objects, as they are and as they are to be. */
  objects: object[];
}

function cautionsAbout({ source, cure }: Located): string[] {
  const differs = source && !matchesCluster(source.object.entry.manifest, cure.edits);
  return [
    ...(cure.changes.at(-1)?.state === 'not-cured' ? ['It is failing with this change. Check it first.'] : []),
    ...(differs
      ? ['This source has other settings than the cluster had. Check that it is the right one, and up to date.']
      : []),
  ];
}

export async function draftCommit(viewer: Viewer, { commit, all }: LocatedAt, asker: Asker): Promise<CommitDraft> {
  const { draft, planned } = await planEdits(commit, all, asker);
  const { files } = draft;
  const parts = planned.flatMap(({ located, state }) => {
    const { cure, source } = located;
    if (state !== 'ready' || !source) return [];
    const changes = cure.changes.filter((change) => !isInSource(source.object, cure, change));
    return { target: cure.target, source: source.label, edits: missingAt(located), changes };
  });
  const items = planned.map(({ located, state, notes, postRenderPatch }): ProposalItem => ({
    target: viewRef(located.cure.target),
    state,
    source: located.source?.label ?? null,
    notes: [
      ...notes,
      ...(state === 'in-git' ? [] : located.notes),
      ...(state === 'ready' ? cautionsAbout(located) : []),
    ],
    postRenderPatch,
  }));
  return {
    revision: digest([commit.commit, files.map(({ name, after }) => [name, after])]),
    items,
    questions: uniqueBy(
      planned.flatMap(({ located, question }) => [located.question ?? [], question ?? []].flat()),
      ({ id }) => id,
    ),
    message: parts.length > 0 ? commitMessage(viewer, parts) : '',
    files,
    changeIds: parts.flatMap(({ changes }) => changes.map(({ id }) => id)),
    objects: all.flatMap((located) => {
      const object = located.source?.object;
      return object ? [object.entry.manifest, withEdits(object, missingAt(located))] : [];
    }),
  };
}
