import { countOf, formatAge, formatLatency, formatSeconds, sumOf } from '../text/format';
import type { Episode, Evidence, Stall } from './evidence';
import { sameHandler, timingOf, type Probes, type ProbeType, type Timing } from './probe';
import { byOrigin, countResponses, slowResponseOf, spansOf } from './responses';
import { detectionWindow, killWindow, type TimeWindow } from './timing';

/** What a container's history would have been under other probe settings. */
export interface Replay {
  killsSeen: number;
  /** A range, since a probe's attempts fall anywhere in its period. A kill that cut a stall short counts as avoided. */
  kills: { atLeast: number; atMost: number };
  /** Why these settings would keep the container restarting or unready. */
  loop: string | null;
  summary: string;
}

interface Outcome {
  episode: Episode;
  window: TimeWindow | null;
}

/** The probe that ends a start which takes too long. */
export function startGateOf(probes: Probes): ProbeType {
  return probes.startup ? 'startup' : 'liveness';
}

export function affects({ passesWithTimeout }: Stall, { timeoutSeconds }: Timing): boolean {
  return passesWithTimeout === null || timeoutSeconds < passesWithTimeout;
}

/** Evidence of one call says nothing of another. A new startup probe is judged if it makes the liveness call. */
function comparableTiming(before: Probes, after: Probes, was: ProbeType, is: ProbeType): Timing | null {
  const [old, next] = [before[was], after[is]];
  return old && next && sameHandler(old, next) ? timingOf(next) : null;
}

function timeoutLoop({ latency }: Evidence, before: Probes, after: Probes, type: ProbeType): string | null {
  const known = before[type] ? type : 'liveness';
  const timing = comparableTiming(before, after, known, type);
  if (!timing) return null;
  const spans = spansOf(latency, before, known);
  const slow = slowResponseOf(spans);
  if (slow === null || slow <= timing.timeoutSeconds) return null;
  for (const responses of byOrigin(spans)) {
    const [all, late] = [responses, responses.filter(({ seconds }) => seconds > timing.timeoutSeconds)].map(
      countResponses,
    ) as [number, number];
    // Enough of them in a row to reach the threshold is expected at least once a day.
    const runsInADay = (86_400 / timing.periodSeconds) * (late / all) ** timing.failureThreshold;
    if (runsInADay >= 1 && (type !== 'startup' || late === all)) {
      const harm = type === 'readiness' ? 'keep becoming unready' : 'keep restarting';
      return `${late} of ${countOf(all, 'measured response')} took longer than the ${type} timeout of ${formatSeconds(timing.timeoutSeconds)} (the slowest took ${formatLatency(slow)}), so the container would ${harm}.`;
    }
  }
  return null;
}

function isKilled({ episode, window }: Outcome, sure: boolean): boolean {
  if (!window) return false;
  // It was cut short, so all that is known is that it outlasted the settings of that time.
  if (episode.atMost === null) return episode.atLeast >= window.earliest;
  return sure ? episode.atLeast >= window.latest : episode.atMost > window.earliest;
}

function startLoop(starts: Outcome[]): string | null {
  // With no lower bound, it may only be that the readiness probe asked late.
  const late = starts.filter(({ episode, window }) => window && episode.atLeast > window.earliest);
  const [first] = late;
  if (!first?.window) return null;
  const longest = Math.max(...late.map(({ episode }) => episode.atLeast));
  return `${late.length} of ${countOf(starts.length, 'start')} took longer than the ${formatSeconds(first.window.earliest)} that a start would be allowed (the longest took at least ${formatSeconds(longest)}), so the container would be killed while it starts.`;
}

function describeKills({ killsSeen, kills }: Omit<Replay, 'loop' | 'summary'>, period: string): string {
  const { atLeast, atMost } = kills;
  const range = atLeast === atMost ? String(atMost) : `${atLeast} to ${atMost}`;
  if (killsSeen > 0) return `${countOf(killsSeen, 'kill')} in ${period} would have been ${range}`;
  if (atMost === 0) return `There was no kill in ${period}, and there would have been none`;
  return `There was no kill in ${period}, but there would have been ${range}`;
}

function describeHang(before: Probes, after: Probes): string {
  const [old, next] = [before, after].map(({ liveness }) => {
    const timing = timingOf(liveness);
    return timing && detectionWindow(timing, 'hang').latest;
  });
  if (!old || !next) return '';
  if (old === next) return ' A real hang is caught as fast as now.';
  return ` A real hang is caught ${formatSeconds(Math.abs(next - old))} ${next > old ? 'later' : 'sooner'}.`;
}

/** Null where there is nothing to replay: no history, or a liveness probe that makes another call. */
export function replay(evidence: Evidence, before: Probes, after: Probes): Replay | null {
  const liveness = comparableTiming(before, after, 'liveness', 'liveness');
  const gate = comparableTiming(before, after, startGateOf(before), startGateOf(after));
  const starts = evidence.starts
    .filter(({ atLeast }) => atLeast > 0)
    .map((episode) => ({ episode, window: gate && killWindow(gate, 'refusal') }));
  const stalls = evidence.stalls.map((episode) => ({
    episode,
    window: liveness && affects(episode, liveness) ? detectionWindow(liveness, episode.mode) : null,
  }));
  const loop =
    (['liveness', 'startup', 'readiness'] as const)
      .map((type) => timeoutLoop(evidence, before, after, type))
      .find(Boolean) ?? startLoop(starts);
  if (!loop && (!liveness || (evidence.watchedSeconds === 0 && evidence.latency.length === 0))) return null;

  const outcomes: Outcome[] = [...starts, ...stalls];
  const count = (fits: (outcome: Outcome) => boolean): number => sumOf(outcomes.map((each) => Number(fits(each))));
  const counts = {
    killsSeen: count(({ episode }) => episode.atMost === null),
    kills: { atLeast: count((each) => isKilled(each, true)), atMost: count((each) => isKilled(each, false)) },
  };
  const assumed = outcomes.flatMap((each) =>
    each.episode.atMost === null && each.window && !isKilled(each, false) ? each.window.earliest : [],
  );
  const proviso = assumed.length > 0 ? `, if the app had recovered within ${formatSeconds(Math.min(...assumed))}` : '';
  const kills = `${describeKills(counts, formatAge(evidence.watchedSeconds * 1000))}${proviso}.`;
  return {
    ...counts,
    loop,
    summary: loop ?? ((evidence.watchedSeconds > 0 ? kills : '') + describeHang(before, after)).trim(),
  };
}
