import { randomBytes } from 'node:crypto';
import { copyFileSync, readFileSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { applySplices } from '../../../formats/format';
import { readYaml } from '../../../formats/yaml/yaml-format';
import { applyPatch } from '../../files/write/apply-patch';
import { decodeText, encodeLike, isLossless } from '../../text';
import type { ClusterConfig } from '../kubeconfig/kubeconfig';
import { readKubeconfigFile } from '../kubeconfig/kubeconfig-file';
import type { OidcTokens } from './oidc-refresh';

const LOCK_TRIES = 10;
const LOCK_RETRY_MS = 100;

/** Under kubectl's own lock. The work is synchronous, so that a signal cannot leave the lock behind. */
async function whileLocked(path: string, work: () => void): Promise<void> {
  const lock = `${path}.lock`;
  for (let tries = 1; ; tries++) {
    try {
      writeFileSync(lock, '', { flag: 'wx' });
      break;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST' || tries === LOCK_TRIES) throw error;
      await setTimeout(LOCK_RETRY_MS);
    }
  }
  try {
    work();
  } finally {
    rmSync(lock, { force: true });
  }
}

/** All or nothing. The copy has the file's mode, so one that is read-only stays as it is. */
function replace(path: string, bytes: Buffer): void {
  const temporary = `${path}.${randomBytes(6).toString('hex')}.tmp`;
  try {
    copyFileSync(path, temporary);
    writeFileSync(temporary, bytes, { flush: true });
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** As kubectl does, which would otherwise be left with a refresh token that has been spent. */
export async function saveTokens(
  { userFile, userName }: ClusterConfig,
  storedRefreshToken: string | undefined,
  tokens: OidcTokens,
): Promise<void> {
  if (!userFile) return;
  await whileLocked(userFile, () => {
    const users = readKubeconfigFile(userFile).users ?? [];
    const index = users.findIndex(({ name }) => name === userName);
    // Its owner has logged in again meanwhile.
    if (users[index]?.user?.['auth-provider']?.config?.['refresh-token'] !== storedRefreshToken) return;
    const bytes = readFileSync(userFile);
    const text = decodeText(bytes);
    const [entry] = readYaml(text).entries;
    if (!entry || !isLossless(bytes, text)) throw new Error(`${userFile} cannot be edited safely.`);
    const config = `/users/${index}/user/auth-provider/config`;
    const after = applyPatch(
      entry.manifest,
      Object.entries(tokens).map(([key, value]) => ({ op: 'add', path: `${config}/${key}`, value })),
    );
    replace(realpathSync(userFile), encodeLike(bytes, applySplices(text, entry.edit(after))));
  });
}
