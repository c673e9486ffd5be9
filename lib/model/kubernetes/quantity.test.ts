import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { amountOf, formatCpu, formatMemory, MEBIBYTE, sameQuantity } from './quantity';

describe('a quantity', () => {
  it.each([
    ['0.5Gi', '512Mi'],
    ['700m', 0.7],
    ['1e3', '1k'],
    ['129M', '129e6'],
    ['1E', '1e18'],
    ['.5', '+500m'],
    ['250000000n', '250m'],
  ])('%s is %s', (a, b) => {
    expect(amountOf(a)).not.toBeNull();
    expect(sameQuantity(a, b)).toBe(true);
  });

  it.each(['', '1GB', '1 Gi', '-1', 'Mi', '1ki', '${var.memory}', null, {}])('%j is none', (text) => {
    expect(amountOf(text)).toBeNull();
  });

  it('is read back as it was written', () =>
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 1e6 }), (count) => {
        expect(amountOf(formatMemory(count * MEBIBYTE))).toBe(count * MEBIBYTE);
        expect(amountOf(formatCpu(count / 1000))).toBe(count / 1000);
      }),
      { seed: 15 },
    ));
});
