import { cp, mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { GitRepository } from './repository';
import { git, gitOrNull, withoutCredentials } from './run-git';

/** The files get the bytes that are stored, so no filter runs, and what git-crypt encrypts stays encrypted. */
const AS_STORED = '* -filter -text -ident -working-tree-encoding\n';
/** What `helm dependency build` fetches is seldom committed, and no chart renders without it. */
const CHART_DEPENDENCIES = ':(glob)**/charts/*.tgz';

/** Fills an empty folder with the files of a commit, so that uncommitted work plays no part in what is rendered. */
export async function writeSnapshot({ root }: GitRepository, commit: string, folder: string): Promise<void> {
  await git(dirname(folder), ['clone', '--shared', '--no-checkout', '--template=', '--', root, folder]);
  await mkdir(join(folder, '.git/info'), { recursive: true });
  await writeFile(join(folder, '.git/info/attributes'), AS_STORED);
  await git(folder, ['read-tree', '--reset', '-u', commit]);

  // They tell which Applications and Flux sources mean this repository.
  const remotes = await gitOrNull(root, ['config', '--get-regexp', String.raw`^remote\..*\.url$`]);
  for (const line of remotes?.split('\n') ?? [])
    await git(folder, ['config', '--add', 'remote.origin.url', withoutCredentials(line.replace(/^\S+ /, ''))]);

  const dependencies = await git(root, ['ls-files', '-z', '--others', '--', CHART_DEPENDENCIES]);
  for (const path of dependencies.split('\0').filter(Boolean)) await cp(join(root, path), join(folder, path));
}
