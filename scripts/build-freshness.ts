import { readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';

const SOURCES = [
  'app',
  'cli',
  'components',
  'lib',
  'public',
  'server',
  'demo/recording.json',
  'next.config.js',
  'postcss.config.js',
  'tsconfig.json',
  'package.json',
  'package-lock.json',
  'scripts/build.ts',
  'scripts/bundled-packages.ts',
];
const BUILD_STAMP = 'dist/cli/main.js';

/** Folders count too: their time is the only trace a deleted file leaves. */
function lastChange(path: string): number {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return 0;
  const children = stats.isDirectory() ? readdirSync(path).filter((name) => !/\.test\.tsx?$/.test(name)) : [];
  return Math.max(stats.mtimeMs, ...children.map((name) => lastChange(join(path, name))));
}

export function buildIsFresh(root: string): boolean {
  const builtAt = lastChange(join(root, BUILD_STAMP));
  return builtAt > 0 && SOURCES.every((source) => lastChange(join(root, source)) <= builtAt);
}

/** Dates the build from when it started, so that a file saved while it ran still counts as newer. */
export function stampBuild(root: string, startedAt: Date): void {
  utimesSync(join(root, BUILD_STAMP), startedAt, startedAt);
}
