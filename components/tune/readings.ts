import type { Headroom, Headrooms } from '@/lib/model/api/tuning';
import { formatLatency, formatSeconds } from '@/lib/model/text/format';

/** A hang that is noticed sooner than this does not fill its gauge. */
const HANG_SCALE_SECONDS = 120;

/** What a gauge shows. `bar` and `tick` are shares of its width, and a longer bar is always worse. */
export interface Reading {
  bar: number;
  barText: string;
  tick: number | null;
  tickText: string;
}

/** Here the probe's own delay is what can be too long, so that is the bar. */
function hangReading({ seen, limit, risk }: Headroom): Reading {
  const needed = risk === 'lax' ? seen : null;
  const scale = Math.max(limit, HANG_SCALE_SECONDS);
  return {
    bar: limit / scale,
    barText: formatSeconds(limit),
    tick: needed && needed / scale,
    tickText: needed ? `needs ${formatSeconds(needed)}` : '',
  };
}

export function readingOf(kind: keyof Headrooms, headroom: Headroom): Reading {
  if (kind === 'hang') return hangReading(headroom);
  const { seen, limit, risk } = headroom;
  const [format, limitName] = kind === 'response' ? [formatLatency, 'timeout'] : [formatSeconds, 'limit'];
  const scale = Math.max(seen ?? 0, limit) || 1;
  return {
    bar: (seen ?? 0) / scale,
    barText: seen !== null ? format(seen) : risk === 'unknown' ? 'no data' : 'none',
    tick: limit / scale,
    tickText: `${limitName} ${formatSeconds(limit)}`,
  };
}
