import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { sumOf } from '../model/text/format';
import { addSpans, GROUP_FLOOR_SECONDS, GROUP_WIDTH, MAX_SPANS, type Span } from './merge-spans';

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];

function addEach(spans: Span[]): Span[] {
  return spans.reduce((kept: Span[], span) => addSpans(kept, [span]), []);
}

function slowestFirst(spans: Span[]): number[] {
  const groups = spans.flatMap(({ responses }) => responses);
  return groups.flatMap(({ seconds, count }) => Array(count).fill(seconds)).sort((a, b) => b - a);
}

const quiet = (from: number, to: number): Span => ({ from, to, responses: [{ seconds: 0.01, count: 1 }], failed: 0 });

describe('addSpans', () => {
  it('keeps every attempt, and makes none faster or much slower', () => {
    const group = fc.record({
      seconds: fc.integer({ min: 1, max: 30_000 }).map((milliseconds) => milliseconds / 1000),
      count: fc.integer({ min: 1, max: 5 }),
    });
    const span = fc
      .tuple(fc.nat(DAY), fc.nat(HOUR), fc.array(group, { maxLength: 3 }), fc.nat(3))
      .map(([from, length, responses, failed]) => ({ from, to: from + length, responses, failed }));
    fc.assert(
      fc.property(fc.array(span, { maxLength: 4 * MAX_SPANS, size: 'max' }), (spans) => {
        const kept = addEach(spans);
        const [before, after] = [slowestFirst(spans), slowestFirst(kept)];
        const limit = (seconds: number): number => Math.max(GROUP_FLOOR_SECONDS, seconds * GROUP_WIDTH);
        expect(after).toHaveLength(before.length);
        expect(before.filter((seconds, rank) => after[rank]! < seconds || after[rank]! > limit(seconds))).toEqual([]);
        expect(after[0]).toBe(before[0]);
        expect(sumOf(kept.map(({ failed }) => failed))).toBe(sumOf(spans.map(({ failed }) => failed)));
        expect(kept.length).toBeLessThanOrEqual(MAX_SPANS);
        expect(kept).toEqual(kept.toSorted((a, b) => a.from - b.from));
      }),
      { seed: 16, numRuns: 40 },
    );
  });

  it('has detail for the last hour after 14 days, also where many old pods were read first', () => {
    const lives = Array.from({ length: 100 }, (_, pod) => quiet(-(pod + 1) * 5 * HOUR, pod - 100));
    const steps = Array.from({ length: 14 * 24 * 30 }, (_, step) => quiet(2 * step * MINUTE, 2 * (step + 1) * MINUTE));
    const kept = addEach([...lives, ...steps]);
    expect(kept.filter(({ from }) => from >= 14 * DAY - HOUR).length).toBeGreaterThanOrEqual(6);
    expect(kept.filter(({ from, to }) => from >= 0 && to - from > 4 * DAY)).toEqual([]);
  });

  it('makes one span of the pods that were read together', () => {
    expect(addEach([quiet(0, 10), quiet(5, 10)])).toEqual([
      { from: 0, to: 10, responses: [{ seconds: 0.01, count: 2 }], failed: 0 },
    ]);
  });
});
