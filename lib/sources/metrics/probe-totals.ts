import { MultiMap } from '../../model/collections/multimap';
import { isCount, ownLabel, parseNumber, PROBE_SERIES, type MetricSample } from './series';

/** What a kubelet has counted of one probe in one pod: since it began to run it, or between two readings. */
export interface ProbeCounts {
  passed: number;
  /** The time that those took together. */
  seconds: number;
  /** How many of them took at most each time, shortest first. Some sites drop these. */
  buckets: [bound: number, count: number][];
  failed: number;
}

export interface ProbeTotals extends ProbeCounts {
  /** Null where the series have no such label. */
  podUid: string | null;
}

/** The histogram has no label for the pod's UID, so a probe goes by names. */
export function probeSeriesKey(namespace: string, pod: string, container: string, probe: string): string {
  return [namespace, pod, container, probe].join('/');
}

function keyOf(sample: MetricSample): string {
  const probe = sample.labels.get('probe_type')?.toLowerCase() ?? '';
  return probeSeriesKey(ownLabel(sample, 'namespace'), ownLabel(sample, 'pod'), ownLabel(sample, 'container'), probe);
}

/** Several copies of a counter are one kubelet scraped several times, and the highest is the freshest. */
function totalsOf(samples: MetricSample[]): ProbeTotals {
  const totals: Omit<ProbeTotals, 'buckets'> = { podUid: null, passed: 0, seconds: 0, failed: 0 };
  const buckets = new Map<number, number>();
  for (const { name, labels, value } of samples) {
    const bound = parseNumber(labels.get('le'));
    totals.podUid ??= labels.get('pod_uid') ?? null;
    if (name === PROBE_SERIES.durationCount) totals.passed = Math.max(totals.passed, value);
    if (name === PROBE_SERIES.durationSum) totals.seconds = Math.max(totals.seconds, value);
    if (labels.get('result') === 'failed') totals.failed = Math.max(totals.failed, value);
    if (name === PROBE_SERIES.durationBucket && isCount(bound))
      buckets.set(bound, Math.max(buckets.get(bound) ?? 0, value));
  }
  return { ...totals, buckets: [...buckets].sort(([a], [b]) => a - b) };
}

/** By `probeSeriesKey`. The samples are of one moment. */
export function toProbeTotals(samples: MetricSample[]): Map<string, ProbeTotals> {
  const groups = new MultiMap<string, MetricSample>();
  for (const sample of samples) if (isCount(sample.value)) groups.add(keyOf(sample), sample);
  return new Map(groups.keys().map((key) => [key, totalsOf(groups.get(key))]));
}

/** A count that fell began again from zero, as it does when the kubelet restarts. */
export function increaseOf(before: ProbeCounts | undefined, after: ProbeCounts): ProbeCounts {
  if (!before) return after;
  const failed = after.failed < before.failed ? after.failed : after.failed - before.failed;
  if (before.passed === 0 || after.passed < before.passed) return { ...after, failed };
  const earlier = new Map(before.buckets);
  return {
    passed: after.passed - before.passed,
    seconds: Math.max(0, after.seconds - before.seconds),
    buckets: after.buckets.flatMap(([bound, count]) => {
      const had = earlier.get(bound);
      return had === undefined ? [] : [[bound, count - had]];
    }),
    failed,
  };
}
