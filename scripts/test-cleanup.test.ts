import { existsSync } from 'node:fs';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { tempTree } from './temp-tree';

describe.concurrent('concurrent tests', () => {
  const folders: Record<string, string> = {};
  afterAll(() => expect(Object.values(folders).map((folder) => existsSync(folder))).toEqual([false, false, false]));

  it('keep their own folders when another test ends, and can still make more', async () => {
    await vi.waitUntil(() => folders.short, { timeout: 30_000 });
    folders.before = tempTree();
    await vi.waitUntil(() => !existsSync(folders.short), { timeout: 30_000 });
    folders.after = tempTree();
    expect(existsSync(folders.before)).toBe(true);
  });

  it('have their folders while they run', async () => {
    folders.short = tempTree();
    await vi.waitUntil(() => folders.before, { timeout: 30_000 });
    expect(existsSync(folders.short)).toBe(true);
  });
});
