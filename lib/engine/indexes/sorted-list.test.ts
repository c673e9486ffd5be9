import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { SortedList } from './sorted-list';

const ascending = (a, b) => a - b;

describe('SortedList', () => {
  it('equals a sorted set, as blocks split and empty', () => {
    const run = fc.record({
      add: fc.boolean(),
      from: fc.nat(900),
      count: fc.nat(700),
      step: fc.constantFrom(1, -1, 7),
    });
    fc.assert(
      fc.property(fc.nat(600), fc.array(run), (size, runs) => {
        const plain = new Set(Array.from({ length: size }, (_, index) => size - index));
        const list = new SortedList(ascending, [...plain]);
        for (const { add, from, count, step } of runs) {
          for (let item = from; item !== from + count * step; item += step) {
            if (!add) list.delete(item);
            else if (!plain.has(item)) list.add(item);
            plain[add ? 'add' : 'delete'](item);
          }
          expect(list.toArray().join()).toBe([...plain].sort(ascending).join());
        }
      }),
      { seed: 1, numRuns: 30 },
    );
  });
});
