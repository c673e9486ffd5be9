import { cp, mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Repository } from './repository';
import { git } from './run-git';

/** The files get the bytes that are stored, so no filter runs, and what git-crypt encrypts stays encrypted. */
const AS_STORED = '* -filter -text -ident -working-tree-encoding\n';
/** What `helm dependency build` fetches is seldom committed, and no chart renders without it. */
const CHART_DEPENDENCIES = ':(glob)**/charts/*.tgz';

/** Gives `use` a temporary folder with the files of a commit, so that uncommitted work plays no part. */
export async function withSnapshot<Result>(
  { root }: Repository,
  commit: string,
  use: (folder: string) => Promise<Result>,
): Promise<Result> {
  const scratch = await realpath(await mkdtemp(join(tmpdir(), 'probedeck-snapshot-')));
  const folder = join(scratch, 'files');
  try {
    await git(scratch, ['clone', '--shared', '--no-checkout', '--template=', '--', root, folder]);
    await mkdir(join(folder, '.git/info'), { recursive: true });
    await writeFile(join(folder, '.git/info/attributes'), AS_STORED);
    await git(folder, ['read-tree', '--reset', '-u', commit]);
    const dependencies = await git(root, ['ls-files', '-z', '--others', '--', CHART_DEPENDENCIES]);
    for (const path of dependencies.split('\0').filter(Boolean)) await cp(join(root, path), join(folder, path));
    return await use(folder);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
