import type { LatencySpan, ResponseGroup } from '../model/probe/evidence';

export type Span = Omit<LatencySpan, 'probe' | 'origin'>;

export const MAX_SPANS = 40;
/** Within about this long of the present, all spans get the same detail. */
const RECENT_MS = 10 * 60_000;
/** Times that are closer than this factor may share a group, and so may all that are below the floor. */
export const GROUP_WIDTH = 1.2;
export const GROUP_FLOOR_SECONDS = 0.025;

/** A group takes the time of its slowest member. Its limits are fixed, so repeated merging adds no error. */
function mergeGroups(groups: ResponseGroup[]): ResponseGroup[] {
  const merged = new Map<number, ResponseGroup>();
  for (const group of groups.toSorted((a, b) => a.seconds - b.seconds)) {
    const seconds = Math.round(group.seconds * 1000) / 1000;
    const place = Math.max(0, Math.ceil(Math.log(seconds / GROUP_FLOOR_SECONDS) / Math.log(GROUP_WIDTH)));
    merged.set(place, { seconds, count: group.count + (merged.get(place)?.count ?? 0) });
  }
  return [...merged.values()];
}

function merge(spans: Span[]): Span {
  return {
    from: Math.min(...spans.map(({ from }) => from)),
    to: Math.max(...spans.map(({ to }) => to)),
    responses: mergeGroups(spans.flatMap(({ responses }) => responses)),
    failed: spans.reduce((total, { failed }) => total + failed, 0),
  };
}

/** Where the two neighbours are that differ least for their age. */
function closestPair(spans: Span[], now: number): number {
  const distances = spans.slice(1).map((next, index) => {
    const { from, to } = spans[index] ?? next;
    return (next.from - from + Math.abs(next.to - to)) / (now - from + RECENT_MS);
  });
  return distances.indexOf(Math.min(...distances));
}

/** Oldest first, and at most `MAX_SPANS`, which get longer with age. Those that end together become one. */
export function addSpans(kept: Span[], added: Span[]): Span[] {
  let spans = kept;
  for (const span of added) {
    const together = merge([span, ...spans.filter(({ to }) => to === span.to)]);
    spans = [...spans.filter(({ to }) => to !== span.to), together];
  }
  spans = spans.toSorted((a, b) => a.from - b.from);
  const now = Math.max(...spans.map(({ to }) => to));
  while (spans.length > MAX_SPANS) {
    const index = closestPair(spans, now);
    spans.splice(index, 2, merge(spans.slice(index, index + 2)));
  }
  return spans;
}
