import { mkdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PACKAGE_LIST, packageListOf, packedManifestOf, type Lockfile, type Manifest } from './bundled-packages';

const SAVED_MANIFEST = 'package.json.orig';

function readJson<Value>(path: string): Value {
  return JSON.parse(readFileSync(path, 'utf8')) as Value;
}

function writeJson(path: string, value: object): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${JSON.stringify(value, null, 2)}\n`);
}

/** `npm pack` reads only the checkout, so this puts the tarball's package.json and the package list there. */
export function startPacking(root: string): void {
  const manifestPath = join(root, 'package.json');
  const own = readJson<Manifest>(manifestPath);
  if (own.bundleDependencies) {
    throw new Error('An earlier `npm pack` did not finish. Run `npm run postpack` to restore package.json.');
  }
  for (const [path, manifest] of packageListOf(own, readJson<Lockfile>(join(root, 'package-lock.json')))) {
    writeJson(join(root, 'node_modules', PACKAGE_LIST, path, 'package.json'), manifest);
  }
  const { atime, mtimeMs } = statSync(manifestPath);
  renameSync(manifestPath, join(root, SAVED_MANIFEST));
  writeJson(manifestPath, packedManifestOf(own));
  // npm runs `prepare` next, which would build again if this file looked new.
  utimesSync(manifestPath, atime, new Date(Math.floor(mtimeMs)));
}

export function finishPacking(root: string): void {
  renameSync(join(root, SAVED_MANIFEST), join(root, 'package.json'));
  rmSync(join(root, 'node_modules', PACKAGE_LIST), { recursive: true, force: true });
}
