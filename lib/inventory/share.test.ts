import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { shareWith } from './share';

const anyValue = fc.anything({
  key: fc.constantFrom('a', 'b', '0', 'length', '__proto__'),
  values: [fc.constantFrom(0, -0, NaN, null, undefined, '', 'a')],
  maxDepth: 3,
  maxKeys: 3,
});

describe('shareWith', () => {
  it('gives an equal of the fresh value, and changes neither', () => {
    fc.assert(
      fc.property(fc.clone(anyValue, 2), fc.clone(anyValue, 2), ([fresh, freshCopy], [known, knownCopy]) => {
        const shared = shareWith(fresh, known);
        expect([shared, fresh, known]).toStrictEqual([freshCopy, freshCopy, knownCopy]);
        expect(JSON.stringify(shared)).toBe(JSON.stringify(fresh));
        expect(shareWith(fresh, freshCopy)).toBe(freshCopy);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it('reuses the parts that are the same', () => {
    const known = { name: 'a', spec: { ports: [80] } };
    expect(shareWith({ name: 'b', spec: { ports: [80] } }, known).spec).toBe(known.spec);
  });
});
