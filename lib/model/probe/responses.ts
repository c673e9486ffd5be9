import { sumOf } from '../text/format';
import type { LatencySpan, ResponseGroup } from './evidence';
import { sameHandler, type Probes, type ProbeType, type Timing } from './probe';
import { attemptSpacing } from './timing';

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
export function byOrigin(spans: LatencySpan[]): LatencySpan[][] {
  return (['metrics', 'test'] as const).map((wanted) => spans.filter(({ origin }) => origin === wanted));
}

function slowOf(groups: ResponseGroup[], share: number): number[] {
  let left = Math.max(MIN_SLOW_RESPONSES, share * countResponses(groups));
  const reached = groups.toSorted((a, b) => b.seconds - a.seconds).find(({ count }) => (left -= count) <= 0);
  return reached ? [reached.seconds] : [];
}

/** The 99th percentile, of all the spans or of the worst one, which shows a daily peak. Null with too few responses. */
export function slowResponseOf(spans: LatencySpan[]): number | null {
  const samples = [...byOrigin(spans).map(responsesIn), ...spans.map(({ responses }) => responses)];
  const found = samples.flatMap((groups) => slowOf(groups, SLOW_SHARE));
  return found.length > 0 ? Math.max(...found) : null;
}

/** The slowest that enough responses were to fail a probe, however long the time that they are spread over. */
export function repeatedResponseOf(spans: LatencySpan[]): number | null {
  return slowOf(responsesIn(spans), 0)[0] ?? null;
}

export function countLate(spans: LatencySpan[], { timeoutSeconds }: Timing): number {
  return countResponses(responsesIn(spans).filter(({ seconds }) => seconds > timeoutSeconds));
}

/**
 * How often slow responses would have brought a probe to its failure threshold. They come in bursts, so each stretch
 * that is long enough for that many attempts is judged by its own share of them.
 */
export function expectedFailures(spans: LatencySpan[], timing: Timing): number {
  const runMs = timing.failureThreshold * attemptSpacing(timing, 'hang') * 1000;
  const stretches: { from: number; to: number; spans: LatencySpan[] }[] = [];
  for (const span of spans.toSorted((a, b) => a.from - b.from)) {
    const open = stretches.at(-1);
    if (open && span.from < open.from + runMs)
      Object.assign(open, { to: Math.max(open.to, span.to), spans: [...open.spans, span] });
    else stretches.push({ from: span.from, to: span.to, spans: [span] });
  }
  const [last, beforeLast] = [stretches.at(-1), stretches.at(-2)];
  // The newest stretch is still growing, and one slow response would be all of it.
  if (last && beforeLast && last.to - last.from < runMs && last.from <= beforeLast.to) stretches.pop();
  return sumOf(
    stretches.map(({ from, to, spans: own }) => {
      const share = countLate(own, timing) / Math.max(1, countResponses(responsesIn(own)));
      return Math.max(1, (to - from) / runMs) * share ** timing.failureThreshold;
    }),
  );
}
