import { sumOf } from '../text/format';
import type { LatencySpan, ResponseGroup } from './evidence';
import { sameHandler, type Probes, type ProbeType } from './probe';

/** It takes this many slow responses in a row to fail a usual probe. Fewer are a stall, which the threshold absorbs. */
const MIN_SLOW_RESPONSES = 3;
const SLOW_SHARE = 0.01;

/** Those of every probe that makes the same call. */
export function spansOf(latency: LatencySpan[], probes: Probes, type: ProbeType): LatencySpan[] {
  const own = probes[type];
  return latency.filter(({ probe }) => own && probes[probe] && sameHandler(own, probes[probe]));
}

export function responsesIn(spans: LatencySpan[]): ResponseGroup[] {
  return spans.flatMap(({ responses }) => responses);
}

export function countResponses(groups: ResponseGroup[]): number {
  return sumOf(groups.map(({ count }) => count));
}

/** Tests are judged apart, or the kubelet's many attempts would hide the few that were allowed to take longer. */
export function byOrigin(spans: LatencySpan[]): ResponseGroup[][] {
  return (['metrics', 'test'] as const).map((wanted) => responsesIn(spans.filter(({ origin }) => origin === wanted)));
}

function slowOf(groups: ResponseGroup[]): number[] {
  let left = Math.max(MIN_SLOW_RESPONSES, SLOW_SHARE * countResponses(groups));
  const reached = groups.toSorted((a, b) => b.seconds - a.seconds).find(({ count }) => (left -= count) <= 0);
  return reached ? [reached.seconds] : [];
}

/** The 99th percentile, in seconds. Null with too few responses. */
export function slowResponseOf(spans: LatencySpan[]): number | null {
  const found = byOrigin(spans).flatMap(slowOf);
  return found.length > 0 ? Math.max(...found) : null;
}
