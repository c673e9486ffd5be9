import { copyFile, mkdir } from 'node:fs/promises';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { git } from '../lib/git/run-git';
import { SHOP_MANIFESTS } from './paths';

/** The user's own settings could ask for a signature. */
const WITHOUT_SETTINGS = { GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };

/** Makes a checkout of the shop's manifests in `parent`, with a remote beside it to push to, and resolves to its path. */
export async function createPracticeRepository(parent: string): Promise<string> {
  const [checkout, remote] = [join(parent, 'gitops'), join(parent, 'gitops.git')];
  await mkdir(checkout);
  await copyFile(SHOP_MANIFESTS, join(checkout, 'shop.yaml'));
  for (const args of [
    ['init', '--bare', remote],
    ['init', '--initial-branch', 'main'],
    ['config', 'user.name', 'Practice'],
    ['config', 'user.email', 'practice@lab.invalid'],
    ['add', '.'],
    ['commit', '--message', 'Deploy the shop'],
    ['remote', 'add', 'origin', remote],
    ['push', '--set-upstream', 'origin', 'main'],
  ])
    await git(checkout, args, { env: WITHOUT_SETTINGS });
  return checkout;
}
