import { describe, expect, it } from 'vitest';
import { span } from '@/fixtures/tuning';
import { episodeMark, latencyMarks } from './marks';

describe('episodeMark', () => {
  it.each([
    [12, 15, 'measured', '12 s to 15 s'],
    [0, 60, 'bound', 'at most 60 s'],
    [20, null, 'failed', 'killed after 20 s'],
  ])('draws %s to %s as %s', (atLeast, atMost, shape, description) => {
    expect(episodeMark({ at: 0, atLeast, atMost })).toMatchObject({ shape, description });
  });
});

describe('latencyMarks', () => {
  it('draws a time from metrics as an upper bound, and failed attempts at the timeout', () => {
    expect(
      latencyMarks(
        span(
          [
            [0.1, 9],
            [2.5, 1],
          ],
          { failed: 2 },
        ),
        3,
      ),
    ).toMatchObject([
      { shape: 'bound', low: 0.1, high: 2.5 },
      { shape: 'failed', high: 3 },
    ]);
    expect(latencyMarks(span([[0.1, 9]], { origin: 'test' }), 3)).toMatchObject([{ shape: 'measured' }]);
  });
});
