import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { probeMetrics, times } from '@/fixtures/probe-metrics';
import { sumOf } from '../../model/text/format';
import { parseExposition } from './exposition';
import { toProbeTotals } from './probe-totals';
import { responseGroupsOf } from './response-groups';
import { PROBE_SERIES } from './series';

function groupsOf(passes: number[], timeoutSeconds: number, keep: (line: string) => boolean = () => true) {
  const text = probeMetrics({ pod: 'web', passes }).filter(keep).join('\n');
  const [totals] = toProbeTotals(parseExposition(text, Object.values(PROBE_SERIES))).values();
  return responseGroupsOf(totals!, timeoutSeconds);
}

const about = (seconds: number, count: number) => ({ seconds: expect.closeTo(seconds, 1), count });

describe('responseGroupsOf', () => {
  it.each([
    ['a steady 904 ms', times(50, 0.904), 1, [about(0.9, 50)]],
    ['a steady 2.8 s', times(50, 2.8), 3, [about(2.8, 50)]],
    ['a spike in every third', times(50, 0.02, 0.02, 1.5), 5, [about(0.02, 100), about(1.5, 50)]],
    ['a rare spike, halfway to the timeout', [...times(1000, 0.09), 1.2], 2, [about(0.09, 1000), about(1.5, 1)]],
    ['what is slower than the last bucket', times(5, 14), 30, [about(14, 5)]],
    ['a command that outlasts its timeout', times(5, 2.2), 2, [about(2.2, 5)]],
  ])('estimates %s', (_case, passes, timeoutSeconds, expected) => {
    expect(groupsOf(passes, timeoutSeconds)).toEqual(expected);
  });

  it('gives the mean where the buckets are dropped', () => {
    expect(groupsOf(times(10, 0.2, 0.6), 1, (line) => !line.includes('_bucket'))).toEqual([about(0.4, 20)]);
  });

  it('counts every response, and never makes a group less than half as slow as it was', () => {
    const milliseconds = fc.array(fc.integer({ min: 1, max: 20_000 }), { minLength: 1, maxLength: 60 });
    fc.assert(
      fc.property(milliseconds, (each) => {
        const passes = each.map((time) => time / 1000).sort((a, b) => a - b);
        const timeoutSeconds = Math.ceil(passes.at(-1)!);
        for (const { seconds, count } of groupsOf(passes, timeoutSeconds)) {
          expect(seconds).toBeGreaterThanOrEqual(sumOf(passes.splice(0, count)) / count / 2 - 1e-9);
          expect(seconds).toBeLessThanOrEqual(timeoutSeconds + 1e-9);
        }
        expect(passes).toEqual([]);
      }),
      { seed: 16 },
    );
  });
});
