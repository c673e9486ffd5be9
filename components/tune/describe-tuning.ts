import type { EvidenceCounts, Tuning } from '@/lib/model/api/tuning';
import { countOf, formatAge, listOf } from '@/lib/model/text/format';

/** The summary is that of the worst gauge, which would read as a warning where all are fine. */
export function headlineOf({ risk, summary }: Tuning): string {
  return risk === 'fine' ? 'Its probes fit what was measured.' : summary;
}

/** While it fails for another reason than timing, its killed starts and failed probes would pass for tight settings. */
export function hasHeadroom({ inTriage, risk }: Tuning): boolean {
  return !inTriage || risk !== 'unknown';
}

/** "Based on 1,200 responses and 3 starts, over 2 h." */
export function describeEvidence({ watchedSeconds, responses, starts, stalls }: EvidenceCounts): string {
  const counts = Object.entries({ response: responses, start: starts, stall: stalls }).flatMap(([noun, count]) =>
    count > 0 ? countOf(count, noun) : [],
  );
  const watched = watchedSeconds > 0 ? formatAge(watchedSeconds * 1000) : null;
  if (counts.length === 0) return watched ? `Nothing was measured in ${watched}.` : 'Nothing was measured yet.';
  return `Based on ${listOf(counts)}${watched ? `, over ${watched}` : ''}.`;
}
