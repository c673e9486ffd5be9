import type { Episode, LatencySpan } from '@/lib/model/probe/evidence';
import { countResponses } from '@/lib/model/probe/responses';
import { countOf, formatLatency, formatSeconds, formatSpread } from '@/lib/model/text/format';

export type MarkShape = 'measured' | 'bound' | 'failed';

/** A shape at `high` seconds, on a stem from `low`. */
export interface Mark {
  at: number;
  low: number;
  high: number;
  shape: MarkShape;
  /** For the chart's key. */
  meaning: string;
  description: string;
}

export function episodeMark({ at, atLeast, atMost }: Episode): Mark {
  if (atMost === null) {
    const description = `killed after ${formatSeconds(atLeast)}`;
    return { at, low: atLeast, high: atLeast, shape: 'failed', meaning: 'Killed before it ended', description };
  }
  const range = { at, low: atLeast, high: atMost };
  return atLeast === 0
    ? { ...range, shape: 'bound', meaning: 'At most this long', description: `at most ${formatSeconds(atMost)}` }
    : {
        ...range,
        shape: 'measured',
        meaning: 'Measured',
        description: formatSpread([atLeast, atMost]),
      };
}

/** A failed attempt has no time, so it is drawn on the timeout's line. */
export function latencyMarks({ to: at, origin, responses, failed }: LatencySpan, timeoutSeconds: number): Mark[] {
  const marks: Mark[] = [];
  const [fastest, slowest] = [responses[0], responses.at(-1)];
  if (fastest && slowest) {
    const [low, high] = [fastest.seconds, slowest.seconds];
    marks.push({
      at,
      low,
      high,
      description: `${countOf(countResponses(responses), 'response')}, ${formatSpread([low, high], formatLatency)}`,
      ...(origin === 'test'
        ? { shape: 'measured', meaning: 'Slowest in a test' }
        : { shape: 'bound', meaning: 'Slowest by the metrics, at most' }),
    });
  }
  if (failed > 0) {
    const description = countOf(failed, 'failed attempt');
    marks.push({
      at,
      low: timeoutSeconds,
      high: timeoutSeconds,
      shape: 'failed',
      meaning: 'Failed attempts',
      description,
    });
  }
  return marks;
}
