import { readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { buildIsFresh, stampBuild } from './build-freshness';
import { tempTree } from './temp-tree';

const WRITTEN = new Date('2020-01-01');
const BUILT = new Date('2020-01-02');

function builtCheckout(): string {
  const root = tempTree({
    'dist/cli/main.js': '',
    'lib/model/probe/probe.ts': '',
    'lib/model/probe.test.ts': '',
    'package-lock.json': '',
    'README.md': '',
  });
  for (const path of readdirSync(root, { recursive: true, encoding: 'utf8' })) {
    utimesSync(join(root, path), WRITTEN, WRITTEN);
  }
  stampBuild(root, BUILT);
  return root;
}

describe('buildIsFresh', () => {
  it('is false before the first build', () => {
    expect(buildIsFresh(tempTree())).toBe(false);
  });

  it.each([
    { file: 'lib/model/probe/probe.ts', fresh: false },
    { file: 'package-lock.json', fresh: false },
    { file: 'lib/model/probe.test.ts', fresh: true },
    { file: 'README.md', fresh: true },
  ])('is $fresh after an edit to $file', ({ file, fresh }) => {
    const root = builtCheckout();
    writeFileSync(join(root, file), 'edited');
    expect(buildIsFresh(root)).toBe(fresh);
  });

  it('is false after a source is deleted', () => {
    const root = builtCheckout();
    rmSync(join(root, 'lib/model/probe/probe.ts'));
    expect(buildIsFresh(root)).toBe(false);
  });
});
