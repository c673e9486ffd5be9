import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** @typedef {Record<string, { version?: string, optional?: boolean }>} LockedPackages */

/**
 * @param {string} path
 * @returns {LockedPackages}
 */
function readLockfile(path) {
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {};
}

/**
 * Compares the lockfile with npm's record of what it installed, which it writes only when an install has finished.
 *
 * @param {string} root
 * @returns {boolean}
 */
export function packagesAreCurrent(root) {
  const installed = readLockfile(join(root, 'node_modules', '.package-lock.json'));
  return Object.entries(readLockfile(join(root, 'package-lock.json'))).every(([path, wanted]) => {
    if (path === '') return true; // the project itself
    const found = installed[path];
    // Most optional packages are binaries for other platforms.
    return found ? found.version === wanted.version : wanted.optional === true;
  });
}

/**
 * @param {string} root
 * @returns {boolean} whether npm succeeded
 */
export function installPackages(root) {
  // Through a shell, because npm is a batch file on Windows. The script that needs a build makes its own.
  const { status } = spawnSync('npm ci --include=dev --no-audit --no-fund --loglevel=error', {
    cwd: root,
    env: { ...process.env, PROBEDECK_SKIP_PREPARE: '1' },
    shell: true,
    stdio: 'inherit',
  });
  return status === 0;
}
