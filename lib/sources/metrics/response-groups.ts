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
 * What the responses in each bucket took on average: the middle of the bucket, or of its part below the timeout, as far
 * as the sum allows. It is exact where all are in one bucket.
 */
export function responseGroupsOf(counts: ProbeCounts, timeoutSeconds: number): ResponseGroup[] {
  const buckets = filledBuckets(counts);
  const spare = Math.max(0, counts.seconds - sumOf(buckets.map(({ above, count }) => above * count)));
  // Some kubelets let an exec probe run past its timeout.
  const isEnforced = counts.seconds <= timeoutSeconds * counts.passed;
  const limitOf = ({ above, upTo }: Bucket): number =>
    isEnforced && above < timeoutSeconds ? Math.min(upTo, timeoutSeconds) : upTo;
  return buckets.map((bucket) => {
    const { above, count } = bucket;
    const others = sumOf(buckets.map((other) => (other === bucket ? 0 : limitOf(other) * other.count)));
    const most = Math.min(limitOf(bucket), above + spare / count);
    return {
      seconds: Math.min(most, Math.max((above + limitOf(bucket)) / 2, (counts.seconds - others) / count)),
      count,
    };
  });
}
