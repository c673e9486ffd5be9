import type { ResponseGroup } from '../../model/probe/evidence';
import { sumOf } from '../../model/text/format';
import type { ProbeCounts } from './probe-totals';

interface Bucket {
  above: number;
  upTo: number;
  count: number;
}

/** Each with only its own responses. Without a histogram, one bucket holds them all. */
function filledBuckets({ passed, buckets }: ProbeCounts): Bucket[] {
  let [above, faster] = [0, 0];
  return [...buckets, [Infinity, passed] as const].flatMap(([upTo, cumulative]) => {
    const bucket = { above, upTo, count: Math.max(0, Math.min(passed, cumulative) - faster) };
    [above, faster] = [upTo, faster + bucket.count];
    return bucket.count > 0 ? [bucket] : [];
  });
}

/**
 * The most that the responses in each bucket can have taken on average. That is the least of the bucket's bound, the
 * timeout, and what is left of the sum if all other responses were as fast as their own buckets allow.
 */
export function responseGroupsOf(counts: ProbeCounts, timeoutSeconds: number): ResponseGroup[] {
  const buckets = filledBuckets(counts);
  const spare = Math.max(0, counts.seconds - sumOf(buckets.map(({ above, count }) => above * count)));
  // Some kubelets let an exec probe run past its timeout.
  const isEnforced = counts.seconds <= timeoutSeconds * counts.passed;
  return buckets.map(({ above, upTo, count }) => {
    const limit = isEnforced && above < timeoutSeconds ? Math.min(upTo, timeoutSeconds) : upTo;
    return { seconds: Math.min(limit, above + spare / count), count };
  });
}
