import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { findBrowser } from './browser';
import { tempTree } from './temp-tree';

function folderOfPrograms(...names: string[]): string {
  const folder = tempTree(Object.fromEntries(names.map((name) => [name, ''])));
  for (const name of names) chmodSync(join(folder, name), 0o755);
  return folder;
}

describe('findBrowser', () => {
  it("prefers CHROMIUM_PATH, then PATH, then Playwright's own", () => {
    const folder = folderOfPrograms('chosen', 'google-chrome', 'own');
    const own = join(folder, 'own');
    const PATH = [tempTree(), folder].join(delimiter);

    expect(findBrowser({ CHROMIUM_PATH: join(folder, 'chosen'), PATH }, own)).toBe(join(folder, 'chosen'));
    expect(findBrowser({ PATH }, own)).toBe(join(folder, 'google-chrome'));
    expect(findBrowser({}, own)).toBe(own);
  });

  it('passes over folders and files that cannot be run', () => {
    const folder = tempTree({ 'chromium/profile': '', 'google-chrome': '' });
    expect(findBrowser({ PATH: folder }, join(folder, 'not-installed'))).toBeUndefined();
  });

  it('refuses a wrong CHROMIUM_PATH rather than quietly using another browser', () => {
    const PATH = folderOfPrograms('chromium');
    expect(() => findBrowser({ CHROMIUM_PATH: join(PATH, 'typo'), PATH }, '')).toThrow('correct it or unset it');
  });
});
