import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ProbedeckError } from '../model/api/errors';
import type { GitRepository } from './repository';
import { git, gitOrNull } from './run-git';

interface NewCommit {
  branch: string;
  parent: string;
  /** By their paths from the root. */
  files: ReadonlyMap<string, string | Uint8Array>;
  message: string;
}

/** Null if a commit can be made on this branch. */
export async function whyNoCommit({ root }: GitRepository, branch: string): Promise<string | null> {
  const [author, committer, workTree] = await Promise.all([
    gitOrNull(root, ['var', 'GIT_AUTHOR_IDENT']),
    gitOrNull(root, ['var', 'GIT_COMMITTER_IDENT']),
    git(root, ['for-each-ref', '--format=%(worktreepath)', `refs/heads/${branch}`]),
  ]);
  if (workTree) return `Branch ${branch} is checked out, so Probedeck does not change it. Switch to another branch.`;
  if (author && committer) return null;
  return 'Git does not know who you are. Set user.name and user.email with "git config".';
}

/** With an index of its own, since the user's may hold their work. */
async function writeTree(root: string, { parent, files }: NewCommit): Promise<string> {
  const scratch = await mkdtemp(join(tmpdir(), 'probedeck-index-'));
  const env = { GIT_INDEX_FILE: join(scratch, 'index'), GIT_LITERAL_PATHSPECS: '1' };
  try {
    await git(root, ['read-tree', parent], { env });
    for (const [path, input] of files) {
      const mode = (await git(root, ['ls-tree', parent, '--', path], { env })).split(' ')[0] || '100644';
      if (!mode.startsWith('100')) throw new ProbedeckError('rejected', `${path} is not a regular file in Git.`);
      const blob = await git(root, ['hash-object', '-w', '--no-filters', '--stdin'], { input });
      await git(root, ['update-index', '--add', '--cacheinfo', mode, blob, path], { env });
    }
    return await git(root, ['write-tree'], { env });
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/**
 * Creates the branch or moves it forward, and resolves to the commit. No hook runs, since those of a commit look at
 * the working tree and the index, which are not what is committed.
 */
export async function commitOnBranch(repository: GitRepository, wanted: NewCommit): Promise<string> {
  const { root } = repository;
  const { branch, parent, message } = wanted;
  const refusal = await whyNoCommit(repository, branch);
  if (refusal) throw new ProbedeckError('rejected', refusal);
  const ref = `refs/heads/${branch}`;
  const tip = await repository.commitAt(ref);
  if (tip && (await repository.mergeBase(tip, parent)) !== tip)
    throw new ProbedeckError('conflict', `Branch ${branch} has moved. Look at the diff again.`);

  const tree = await writeTree(root, wanted);
  // Plumbing does not read this setting.
  const signs = (await gitOrNull(root, ['config', '--type=bool', 'commit.gpgSign'])) === 'true';
  const commit = await git(root, ['commit-tree', ...(signs ? ['-S'] : []), '-p', parent, tree], { input: message });
  await git(root, ['update-ref', '-m', 'probedeck: commit', ref, commit, tip ?? '']);
  return commit;
}
