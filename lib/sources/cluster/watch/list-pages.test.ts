import { describe, expect, it, vi } from 'vitest';
import { onTestFinished } from '../../../../scripts/test-cleanup';
import { PODS } from '../../kinds';
import { listPages, sumProgress } from './list-pages';

function list(pages, log = [], signal = new AbortController().signal) {
  const parsed = async ({ query }, parse) => {
    log.push(`ask ${query.continue ?? 0}`);
    const page = pages[query.continue ?? 0];
    if (page instanceof Error) throw page;
    return parse(Buffer.from(JSON.stringify(page)));
  };
  const onProgress = ({ read, total }) => log.push(`${read} of ${total}`);
  return listPages({ client: { parsed }, kind: PODS, onProgress }, signal, (item) => log.push(item));
}

describe('listPages', () => {
  it('asks for a page before it hands over the one before, and counts', async () => {
    const log = [];
    const pages = [
      { metadata: { continue: '1', remainingItemCount: 2 }, items: ['a'] },
      { metadata: { continue: '2' }, items: null },
      { metadata: { resourceVersion: '7' }, items: ['b', 'c'] },
    ];
    expect(await list(pages, log)).toBe('7');
    expect(log).toEqual(['ask 0', 'ask 1', 'a', '1 of 3', 'ask 2', '1 of null', 'b', 'c', '3 of 3']);
  });

  it('lets others have a turn within a slow page, and hands over no more once it is stopped', async () => {
    const log = [];
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => log.length * 1000);
    onTestFinished(() => clock.mockRestore());
    const stopping = new AbortController();
    setImmediate(() => stopping.abort());
    await expect(list([{ metadata: {}, items: ['a', 'b'] }], log, stopping.signal)).rejects.toThrow('aborted');
    expect(log).toEqual(['ask 0', 'a']);
  });

  it('fails as the next page did', async () => {
    await expect(list([{ metadata: { continue: '1' }, items: ['a'] }, new Error('Expired')])).rejects.toThrow(
      'Expired',
    );
  });

  it('knows the total of several lists only if each has one', () => {
    const known = { read: 1, total: 4 };
    expect(sumProgress([known, known])).toEqual({ read: 2, total: 8 });
    expect(sumProgress([known, { read: 2, total: null }])).toEqual({ read: 3, total: null });
  });
});
