import { MultiMap } from '../../model/collections/multimap';
import { HOUR_MS, MINUTE_MS } from '../../model/durations';
import { inSlices } from '../time-slices';
import type { PodSelection, TimedTotals } from './metrics-reader';
import { toProbeTotals } from './probe-totals';
import type { PrometheusClient, QueryRange } from './prometheus-client';
import { latestTotalsQuery } from './promql';
import type { MetricSample } from './series';

/** How far Prometheus itself looks back for a sample. */
export const LOOKBACK_MS = 5 * MINUTE_MS;
/** Coarsest first. Each leaves its last `spareMs` to the next. */
const RESOLUTIONS = [
  { stepMs: 6 * HOUR_MS, spareMs: 6 * HOUR_MS },
  { stepMs: HOUR_MS, spareMs: HOUR_MS },
  { stepMs: LOOKBACK_MS, spareMs: MINUTE_MS },
];

/** Steps fall on multiples of their length, since the query frontends of Thanos and Mimir may move them there. */
function rangesBetween(from: number, to: number): QueryRange[] {
  let reached = from;
  return RESOLUTIONS.flatMap(({ stepMs, spareMs }) => {
    const start = Math.ceil(reached / stepMs + 1) * stepMs;
    const end = Math.floor((to - spareMs) / stepMs) * stepMs;
    if (start > end) return [];
    reached = end;
    return { start, end, stepMs };
  });
}

/**
 * At most five queries, one after another. They fetch totals and not `increase()`, which extrapolates, and so would
 * put a histogram's sum and buckets out of step.
 */
export async function readTotalsBetween(
  client: PrometheusClient,
  pods: PodSelection[],
  from: number,
  to: number,
): Promise<Map<string, TimedTotals[]>> {
  const history = new MultiMap<string, TimedTotals>();
  const add = (at: number, stepMs: number, samples: MetricSample[]): void => {
    for (const [key, totals] of toProbeTotals(samples)) history.add(key, { ...totals, at, stepMs });
  };
  const readAt = async (at: number): Promise<void> =>
    add(at, LOOKBACK_MS, await client.query(latestTotalsQuery(pods, LOOKBACK_MS), at));

  await readAt(from);
  for (const range of rangesBetween(from, to)) {
    const moments = await client.queryRange(latestTotalsQuery(pods, range.stepMs), range);
    await inSlices(
      moments.keys().sort((a, b) => a - b),
      (at) => add(at, range.stepMs, moments.get(at)),
    );
  }
  await readAt(to);
  return new Map(history.keys().map((key) => [key, history.get(key)]));
}
