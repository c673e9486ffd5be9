import fc from 'fast-check';
import { expect, it } from 'vitest';
import { gapsIn } from './watch-store';

it('puts each moment of a range in one gap, unless a span covers it', () => {
  const time = fc.integer({ min: 0, max: 40 });
  const holding = (spans, moment) => spans.filter(({ since, until }) => since <= moment && moment < until).length;
  const range = { since: 10, until: 30 };
  fc.assert(
    fc.property(fc.array(fc.record({ since: time, until: time }), { maxLength: 6 }), (spans) => {
      const gaps = gapsIn(range, spans);
      expect(gaps.filter(({ since, until }) => since >= until)).toEqual([]);
      for (let moment = 0; moment <= 40; moment++) {
        expect(holding(gaps, moment)).toBe(holding(spans, moment) > 0 ? 0 : holding([range], moment));
      }
    }),
    { seed: 1 },
  );
});
