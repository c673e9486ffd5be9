import { ProbedeckError } from '../model/api/errors';
import { printedLink } from './pull-request-link';
import type { GitRepository } from './repository';
import { toMessage, tryGit } from './run-git';

/** The user's settings may ask for more than this one branch to go. */
const ONLY_THE_BRANCH = ['--no-follow-tags', '--recurse-submodules=no'];
/** Git does not translate this, unlike its hints. */
const DIVERGED = /\t\[rejected\] \((?:non-fast-forward|fetch first)\)/;

/**
 * Pushes with the user's own credentials, and never by force. Their pre-push hook runs, since it guards what leaves
 * their machine. Resolves to the pull request's link, if the forge prints one.
 */
export async function pushBranch(
  { root }: GitRepository,
  { remote, branch, commit }: { remote: string; branch: string; commit: string },
): Promise<string | null> {
  const args = ['push', '--porcelain', ...ONLY_THE_BRANCH, '--', remote, `${commit}:refs/heads/${branch}`];
  const { ok, stdout, stderr } = await tryGit(root, args, { hooks: true });
  if (ok) return printedLink(stderr);
  if (DIVERGED.test(stdout)) {
    const advice = 'Probedeck never force-pushes. Pull that branch, or delete it there.';
    throw new ProbedeckError('conflict', `Branch ${branch} on ${remote} has other commits. ${advice}`);
  }
  const reason = /\t(\[remote rejected\].*)/.exec(stdout)?.[1] ?? '';
  throw new ProbedeckError(
    'git-failed',
    `The push to ${remote} failed, and the commit is still on branch ${branch}. Git said: ${toMessage(`${stderr}\n${reason}`)}`,
  );
}
