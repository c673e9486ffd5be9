import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { applySplices } from '../../../formats/format';
import { hunksOf } from './hunks';

const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n', '\r\n'), maxLength: 30, size: 'max' });
const linesOf = (whole) => whole.match(/[^\n]*\n|[^\n]+/g) ?? [];

describe('hunksOf', () => {
  it('quotes both texts where it says, and leaves out only what is the same', () => {
    const cuts = fc.array(fc.tuple(fc.nat(12), fc.nat(3), text), { maxLength: 4 });
    const property = fc.property(text, cuts, (before, wanted) => {
      let end = 0;
      const splices = wanted
        .map(([gap, length, added]) => ({ start: (end += gap), end: (end += length), text: added.slice(0, 4) }))
        .filter((splice) => splice.end <= before.length);
      const [old, fresh] = [linesOf(before), linesOf(applySplices(before, splices))];
      const patched = [...old];
      for (const { oldStart, newStart, lines } of hunksOf(before, splices)) {
        const [from, to] = ['+', '-'].map((other) =>
          lines.filter(({ sign }) => sign !== other).map((line) => line.text),
        );
        expect(old.slice(oldStart - 1).slice(0, from.length)).toEqual(from);
        patched.splice(newStart - 1, from.length, ...to);
      }
      expect(patched).toEqual(fresh);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
