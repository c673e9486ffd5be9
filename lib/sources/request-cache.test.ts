import { setTimeout } from 'node:timers/promises';
import { describe, expect, it, vi } from 'vitest';
import { RequestCache } from './request-cache';

describe('RequestCache', () => {
  it('shares one request until its result expires', async () => {
    const cache = new RequestCache(50);
    const request = vi.fn(async () => null);
    expect(await Promise.all([cache.get('key', request), cache.get('key', request)])).toEqual([null, null]);
    expect(request).toHaveBeenCalledOnce();
    await setTimeout(80);
    expect(await cache.get('key', async () => 'later')).toBe('later');
  });

  it('does not cache a failure', async () => {
    const cache = new RequestCache(60_000);
    await expect(cache.get('key', () => Promise.reject(new Error('down')))).rejects.toThrow('down');
    expect(await cache.get('key', async () => 'up')).toBe('up');
  });

  it('keeps a fresh result when an older request ends after it', async () => {
    const cache = new RequestCache(60_000);
    const older = cache.get('key', () => setTimeout(20, 'old'));
    expect(await cache.get('key', async () => 'new', { fresh: true })).toBe('new');
    expect(await older).toBe('old');
    expect(await cache.get('key', async () => 'unused')).toBe('new');
  });
});
