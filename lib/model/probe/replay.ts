import { DAY_MS } from '../durations';
import { countOf, formatAge, formatCount, formatLatency, formatSeconds, sumOf } from '../text/format';
import type { Episode, Evidence, Stall } from './evidence';
import { mapProbeTypes, sameHandler, timingOf, type Probes, type ProbeType, type Timing } from './probe';
import {
  byOrigin,
  countLate,
  countResponses,
  expectedFailures,
  responsesIn,
  slowResponseOf,
  spansOf,
} from './responses';
import { detectionWindow, killWindow, type TimeWindow } from './timing';

/** What a container's history would have been under other probe settings. */
export interface Replay {
  killsSeen: number;
  /** A range, since a probe's attempts fall anywhere in its period. A kill that cut a stall short counts as avoided. */
  kills: { atLeast: number; atMost: number };
  /** Why these settings would keep the container restarting or unready. */
  loop: string | null;
  /** The same, for each thing that would. */
  loops: Record<ProbeType | 'start' | 'stall', string | null>;
  summary: string;
}

/** An expected number of kills below this counts as none. */
const UNLIKELY = 0.1;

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

/** What the measured responses would have done to one probe. */
function slowResponsesOf(
  { latency }: Evidence,
  before: Probes,
  after: Probes,
  type: ProbeType,
): { failures: number; loop: string | null } {
  const known = before[type] ? type : 'liveness';
  const timing = comparableTiming(before, after, known, type);
  if (!timing) return { failures: 0, loop: null };
  const judged = byOrigin(spansOf(latency, before, known)).map((spans) => {
    const [all, late, slow] = [
      countResponses(responsesIn(spans)),
      countLate(spans, timing),
      slowResponseOf(spans) ?? 0,
    ];
    const days = sumOf(spans.map(({ from, to }) => to - from)) / DAY_MS;
    const failures = expectedFailures(spans, timing);
    // A startup probe needs only one pass.
    const isLoop = slow > timing.timeoutSeconds && (type === 'startup' ? late === all : failures >= Math.max(1, days));
    const harm = type === 'readiness' ? 'keep becoming unready' : 'keep restarting';
    const loop = `${formatCount(late)} of ${countOf(all, 'measured response')} took longer than the ${type} timeout of ${formatSeconds(timing.timeoutSeconds)} (the slowest took ${formatLatency(slow)}), so the container would ${harm}.`;
    return { failures, loop: isLoop ? loop : null };
  });
  return {
    failures: Math.max(...judged.map(({ failures }) => failures)),
    loop: judged.find(({ loop }) => loop)?.loop ?? null,
  };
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

function stallLoop(stalls: Outcome[], watchedSeconds: number): string | null {
  const fatal = stalls.filter((each) => each.episode.atMost !== null && isKilled(each, true)).length;
  if (fatal < Math.max(1, (watchedSeconds * 1000) / DAY_MS)) return null;
  return `${countOf(fatal, 'stall')} in ${formatAge(watchedSeconds * 1000)} ended without a restart, but lasted longer than the liveness probe would wait, so the container would keep restarting.`;
}

function describeKills({ killsSeen, kills }: Pick<Replay, 'killsSeen' | 'kills'>, period: string): string {
  const { atLeast, atMost } = kills;
  const range = atLeast === atMost ? String(atMost) : `${atLeast} to ${atMost}`;
  if (killsSeen > 0) return `${countOf(killsSeen, 'kill')} in ${period} would have been ${range}`;
  if (atMost === 0) return `No kill was seen in ${period}, and there would have been none`;
  return `No kill was seen in ${period}, but there would have been ${range}`;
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

/** Responses that were never timed may be as slow as the present timeout allows. */
function shortensUntimed({ latency }: Evidence, before: Probes, { timeoutSeconds }: Timing): boolean {
  const isShorter = timeoutSeconds < (timingOf(before.liveness)?.timeoutSeconds ?? 0);
  return isShorter && slowResponseOf(spansOf(latency, before, 'liveness')) === null;
}

/** Null where there is nothing to replay: no history, or a liveness probe that makes another call. */
export function replay(evidence: Evidence, before: Probes, after: Probes): Replay | null {
  const liveness = comparableTiming(before, after, 'liveness', 'liveness');
  const gate = comparableTiming(before, after, startGateOf(before), startGateOf(after));
  const starts = evidence.starts
    .filter(({ atLeast }) => atLeast > 0)
    .map((episode) => ({ episode, window: gate && killWindow(gate, episode.mode) }));
  const stalls = evidence.stalls.map((episode) => ({
    episode,
    window: liveness && affects(episode, liveness) ? detectionWindow(liveness, episode.mode) : null,
  }));
  const slow = mapProbeTypes((type) => slowResponsesOf(evidence, before, after, type));
  const loops = {
    liveness: slow.liveness.loop,
    startup: slow.startup.loop,
    start: startLoop(starts),
    stall: stallLoop(stalls, evidence.watchedSeconds),
    readiness: slow.readiness.loop,
  };
  const loop = Object.values(loops).find(Boolean) ?? null;
  if (!loop && (!liveness || (evidence.watchedSeconds === 0 && evidence.latency.length === 0))) return null;

  const outcomes: Outcome[] = [...starts, ...stalls];
  const count = (fits: (outcome: Outcome) => boolean): number => sumOf(outcomes.map((each) => Number(fits(each))));
  const threshold = liveness?.failureThreshold ?? Infinity;
  const loose = sumOf(evidence.looseFailures.map((group) => Math.floor(group.count / threshold)));
  const counts = {
    killsSeen: count(({ episode }) => episode.atMost === null),
    kills: {
      atLeast: count((each) => isKilled(each, true)),
      atMost: count((each) => isKilled(each, false)) + Math.ceil(slow.liveness.failures - UNLIKELY) + loose,
    },
  };
  const assumed = outcomes.flatMap((each) =>
    each.episode.atMost === null && each.window && !isKilled(each, false) ? each.window.earliest : [],
  );
  const proviso = assumed.length > 0 ? `, if the app had recovered within ${formatSeconds(Math.min(...assumed))}` : '';
  const kills =
    liveness && shortensUntimed(evidence, before, liveness)
      ? 'Too few responses were timed to tell whether a shorter timeout is safe.'
      : `${describeKills(counts, formatAge(evidence.watchedSeconds * 1000))}${proviso}.`;
  return {
    ...counts,
    loop,
    loops,
    summary: loop ?? ((evidence.watchedSeconds > 0 ? kills : '') + describeHang(before, after)).trim(),
  };
}

/** Why these settings would cause a loop that the present ones do not. */
export function newLoopOf(evidence: Evidence, before: Probes, after: Probes): string | null {
  const [present, next] = [before, after].map((probes) => replay(evidence, before, probes)?.loops);
  const kinds = Object.keys(next ?? {}) as (keyof Replay['loops'])[];
  return kinds.map((kind) => !present?.[kind] && next?.[kind]).find(Boolean) || null;
}
