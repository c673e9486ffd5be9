import { describe, expect, it } from 'vitest';
import { estimateSkew } from './clock-skew';

describe('estimateSkew', () => {
  it.each([
    ['a clock that is ahead', 0, { date: 60_000, sentAt: 0, receivedAt: 100 }, 59_900],
    ['a clock that is behind', 0, { date: 0, sentAt: 60_000, receivedAt: 60_100 }, -60_100],
    ['a clock that was put right', 60_000, { date: 0, sentAt: 400, receivedAt: 500 }, 0],
    ['an answer that was slow to arrive', 0, { date: 0, sentAt: 0, receivedAt: 9000 }, 0],
    ['the rounding of a date', 60_000, { date: 60_000, sentAt: 900, receivedAt: 950 }, 60_000],
    ['an answer with no date', 60_000, { date: NaN, sentAt: 0, receivedAt: 100 }, 60_000],
  ])('allows for %s', (_, former, reply, skewMs) => {
    expect(estimateSkew(former, reply)).toBe(skewMs);
  });
});
