import { whyNoCommit } from '../../git/commit';
import type { GitRepository } from '../../git/repository';
import type { Proposal } from '../../model/api/git';
import { TRAILER } from './commit-message';
import type { CommitDraft } from './draft-commit';
import { shownDiff } from './shown-diff';

const BYTE_ORDER_MARK = '\ufeff';
const NO_PATCH = 'There is no patch, since a changed line also holds something that is masked.';

export type CommitView = Pick<Proposal, 'diff' | 'message' | 'next'>;

export const NO_COMMIT: CommitView = { diff: [], message: '', next: null };

export async function viewNextCommit(
  git: GitRepository,
  { files, message, questions, objects }: CommitDraft,
  { branch, refusal, ownsFiles }: { branch: string; refusal: string | null; ownsFiles: boolean },
): Promise<CommitView> {
  // A patch is of the bytes, and the texts have no byte order mark.
  const changes = files.map(({ name, before, after, bytes }) => {
    const mark = bytes.toString('utf8', 0, 3) === BYTE_ORDER_MARK ? BYTE_ORDER_MARK : '';
    return { path: name, before: mark + before, after: mark + after };
  });
  const shown = shownDiff(changes, objects, { ownsFiles });
  // The keys on a masked line may be another team's.
  const diff = shown.patch || ownsFiles ? shown.files : [];
  if (questions.some(({ answer }) => !answer))
    return {
      diff,
      message,
      next: { branch, commit: { allowed: false, reason: 'Answer each question first.' }, patch: null },
    };

  const name = `${branch.replace('/', '-')}.patch`;
  const patch = shown.patch
    ? { name, text: `Apply with: git apply --unidiff-zero ${name}\n\n${message}\n${shown.patch}` }
    : null;
  const reason = refusal ?? (await whyNoCommit(git, branch));
  const commit = reason
    ? { allowed: false as const, reason: patch ? reason : `${reason} ${NO_PATCH}` }
    : { allowed: true as const };
  return { diff, message, next: { branch, commit, patch } };
}

/** What someone else has committed on the branch may hold anything, and is not shown. */
export async function viewLastCommit(git: GitRepository, tip: string, objects: object[]): Promise<CommitView> {
  const message = await git.messageOf(tip);
  if (!message.includes(TRAILER)) return NO_COMMIT;
  const changes = [];
  for (const path of await git.changedFiles(`${tip}^`, tip))
    changes.push({ path, before: await git.textAt(`${tip}^`, path), after: await git.textAt(tip, path) });
  return { diff: shownDiff(changes, objects, { ownsFiles: true }).files, message, next: null };
}
