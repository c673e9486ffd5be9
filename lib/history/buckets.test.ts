import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { NOW } from '@/fixtures/scenes';
import { sumOf } from '../model/text/format';
import { bucketsUpTo, countInto } from './buckets';

describe('buckets', () => {
  it('end with the one that holds now, and stand still within it', () => {
    expect(bucketsUpTo(NOW + 1, 600, 10)).toEqual({ from: NOW - 540_000, width: 60_000, count: 10 });
    expect(bucketsUpTo(NOW + 59_999, 600, 10)).toEqual(bucketsUpTo(NOW, 600, 10));
  });

  it.each([
    ['an instant', 15, 15, [0, 8, 0, 0]],
    ['a span', 5, 25, [2, 4, 2, 0]],
    ['a span that began before them', -20, 20, [2, 2, 0, 0]],
    ['the past', -20, -10, [0, 0, 0, 0]],
    ['the future', 45, 50, [0, 0, 0, 8]],
  ])('count %s', (_, since, at, counts) => {
    expect(countInto({ from: 0, width: 10, count: 4 }, [{ since, at, added: 8 }])).toEqual(counts);
  });

  it('keep the sum, in whole numbers', () => {
    const time = fc.integer({ min: 0, max: 4_000_000 });
    const occurrences = fc.array(fc.record({ since: time, at: time, added: fc.integer({ min: 1, max: 5000 }) }));
    fc.assert(
      fc.property(occurrences, fc.integer({ min: 1, max: 90 }), (all, count) => {
        const counts = countInto({ from: 0, width: 3_600_000 / count, count }, all);
        expect(sumOf(counts)).toBe(sumOf(all.map(({ added }) => added)));
        expect(counts.filter((each) => each < 0 || !Number.isInteger(each))).toEqual([]);
      }),
      { seed: 1 },
    );
  });
});
