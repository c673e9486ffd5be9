import type { Span } from '../../history/merge-spans';
import type { Replica } from '../../model/kubernetes/workload';
import { timingOf, type Timing } from '../../model/probe/probe';
import type { TimedTotals } from '../../sources/metrics/metrics-reader';
import { increaseOf, probeSeriesKey } from '../../sources/metrics/probe-totals';
import { LOOKBACK_MS } from '../../sources/metrics/prometheus-history';
import { responseGroupsOf } from '../../sources/metrics/response-groups';
import type { EarlierPods } from './earlier-pods';
import type { ContainerProbe } from './latency-history';
import { spanOf, type Increase } from './replica-span';

/** What is asked of Prometheus for one probe. */
export interface PastRequest extends ContainerProbe {
  /** Null if nothing was read of it yet. */
  readUntil: number | null;
  replicas: Replica[];
  earlier: EarlierPods[];
}

/** Rules out the totals of a whole life that only look new, as when a replica of Prometheus lags behind another. */
function isPossible({ from, to, counts }: Increase, { periodSeconds }: Timing): boolean {
  return counts.passed + counts.failed <= (2 * (to - from + LOOKBACK_MS)) / 1000 / periodSeconds + 1;
}

/** `beganAt` is when the counting began, or null where the first totals may have been counted before. */
function increasesIn(history: TimedTotals[], beganAt: number | null, timing: Timing): Increase[] {
  return history
    .flatMap((totals, index) => {
      const before = history[index - 1];
      const beganAgain = before && totals.passed < before.passed;
      const from = beganAgain ? Math.max(before.at, totals.at - totals.stepMs) : (before?.at ?? beganAt);
      return from === null ? [] : { from, to: totals.at, counts: increaseOf(before, totals), wasReady: false };
    })
    .filter((increase) => isPossible(increase, timing));
}

function spansOfReplica(replica: Replica, { probe, readUntil }: PastRequest, history: TimedTotals[]): Span[] {
  const { createdAt } = replica.pod;
  const timing = timingOf(replica.spec.probes[probe]);
  const own = history.filter(({ at }) => at >= createdAt);
  const isUncounted = readUntil === null || (createdAt > readUntil - LOOKBACK_MS && own[0]?.at !== readUntil);
  const increases = timing ? increasesIn(own, isUncounted ? createdAt : null, timing) : [];
  return increases.flatMap((increase) => spanOf(replica, probe, increase));
}

function spansOfEarlierPod({ since, timing }: EarlierPods, request: PastRequest, history: TimedTotals[]): Span[] {
  const [first] = history;
  if (!first) return [];
  const isUncounted = first.at >= since && first.at - first.stepMs >= (request.readUntil ?? 0);
  const beganAt = isUncounted ? Math.max(since, first.at - first.stepMs) : null;
  return increasesIn(history, beganAt, timing)
    .filter(({ from }) => from >= since)
    .map(({ from, to, counts }) => ({
      from,
      to,
      responses: responseGroupsOf(counts, timing.timeoutSeconds),
      // Those of its start and of its shutdown cannot be told from the others.
      failed: from === beganAt || to === history.at(-1)?.at || request.probe === 'startup' ? 0 : counts.failed,
    }));
}

/** The spans of one probe, out of totals that were read for many. */
export function pastSpansOf(request: PastRequest, totals: Map<string, TimedTotals[]>): Span[] {
  const { container, probe, replicas, earlier } = request;
  const keyOf = (pod: string): string =>
    probeSeriesKey(container.workload.ref.namespace, pod, container.spec.name, probe);
  const present = replicas.flatMap((each) => spansOfReplica(each, request, totals.get(keyOf(each.pod.ref.name)) ?? []));
  // A StatefulSet's pods have had the same names before.
  const createdAt = new Map(replicas.map(({ pod }) => [keyOf(pod.ref.name), pod.createdAt]));
  const gone = earlier.flatMap((pods) => {
    const keys = new RegExp(`^${keyOf(pods.pattern)}$`);
    return [...totals]
      .filter(([key]) => keys.test(key))
      .flatMap(([key, history]) => {
        const before = history.filter(({ at }) => at < (createdAt.get(key) ?? Infinity));
        return spansOfEarlierPod(pods, request, before);
      });
  });
  return [...gone, ...present];
}
