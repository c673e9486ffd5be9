import type { Stall } from '../model/probe/evidence';
import { timingOf } from '../model/probe/probe';
import { affects } from '../model/probe/replay';
import { MAX_STALL_SECONDS, thresholdForStall, toleranceFor, toleratedStallOf } from '../model/probe/sizing';
import { detectionWindow } from '../model/probe/timing';
import { countOf, formatAge, formatSeconds, formatWindow, sumOf } from '../model/text/format';
import { MIN_ATTEMPTS, TIGHT_SHARE, type Advice, type TuningInput } from './advice';
import { measuredOf } from './response-headroom';

/** One kill does not show whether the app would have recovered. */
const MIN_KILLS = 2;
const MIN_WATCHED_SECONDS = 120;

/** The middle of what it may have been. */
function lengthOf({ atLeast, atMost }: Stall): number {
  return Math.ceil((atLeast + (atMost ?? atLeast)) / 2);
}

/** An app that was killed after longer than a stall lasts had hung, and waiting longer would not have helped. */
export function isStall({ atLeast, atMost }: Stall): boolean {
  return atMost !== null || atLeast < MAX_STALL_SECONDS;
}

export function toleranceOf(stall: Stall): number {
  const seconds = toleranceFor(lengthOf(stall));
  return stall.atMost === null ? Math.min(seconds, MAX_STALL_SECONDS) : seconds;
}

/** Whether a stall would have been seen, had there been one. */
export function isWatchedEnough({ container, evidence }: TuningInput): boolean {
  const { probes } = container.spec;
  const attempts = Math.max(
    (evidence.watchedSeconds * container.replicas.length) / (timingOf(probes.liveness)?.periodSeconds ?? Infinity),
    measuredOf(evidence, probes, 'liveness').responses,
  );
  return evidence.watchedSeconds >= MIN_WATCHED_SECONDS && attempts >= MIN_ATTEMPTS;
}

export function stallAdvice(input: TuningInput): Advice | null {
  const { evidence, probes } = input;
  const timing = timingOf(probes.liveness);
  if (!timing) return null;
  const limitOf = ({ mode }: Stall): number => detectionWindow(timing, mode).earliest;
  const stalls = evidence.stalls.filter((stall) => isStall(stall) && affects(stall, timing));
  const ended = stalls.filter(({ atMost }) => atMost !== null);
  // A kill under stricter settings says nothing against these.
  const kills = stalls.filter((stall) => stall.atMost === null && stall.atLeast >= limitOf(stall));
  const near = ended.filter((stall) => lengthOf(stall) > TIGHT_SHARE * limitOf(stall));
  const pressing = [...near, ...(kills.length >= MIN_KILLS || ended.length > 0 ? kills : [])];

  const [longest] = (pressing.length > 0 ? pressing : ended).toSorted((a, b) => lengthOf(b) - lengthOf(a));
  const limit = longest ? limitOf(longest) : toleratedStallOf(timing);
  const headroom = { probe: 'liveness' as const, seen: longest ? lengthOf(longest) : null, limit };
  const watched = formatAge(evidence.watchedSeconds * 1000);
  const summary = !longest
    ? `No stall was seen in ${watched}. The liveness probe waits ${formatSeconds(limit)}.`
    : longest.atMost === null
      ? `The liveness probe killed the container ${countOf(kills.length, 'time')}, after a stall of at least ${formatSeconds(limit)}.`
      : `The longest stall ended by itself after ${formatWindow({ earliest: longest.atLeast, latest: longest.atMost })}. The liveness probe waits ${formatSeconds(limit)}.`;

  if (pressing.length > 0) {
    const failureThreshold = Math.max(
      ...pressing.map((stall) => thresholdForStall(timing, toleranceOf(stall), stall.mode)),
    );
    const change = {
      edits: { liveness: { failureThreshold } },
      reasoning: 'The liveness probe waits twice the longest stall.',
    };
    return { headroom: { ...headroom, risk: 'tight', summary }, change };
  }
  if (kills.length > 0) {
    const once = 'The liveness probe killed the container once, which does not show whether it would have recovered.';
    return {
      headroom: { ...headroom, risk: 'unknown', summary: once },
      nextStep: 'Read the log of the killed container.',
    };
  }
  if (evidence.looseFailures.some(({ count }) => count >= timing.failureThreshold)) {
    const failures = countOf(sumOf(evidence.looseFailures.map(({ count }) => count)), 'time');
    const counted = `The liveness probe failed ${failures}, and it is not known how many of those came in a row.`;
    const nextStep = 'Keep Probedeck running, so that it sees each failure as it happens.';
    return { headroom: { ...headroom, risk: 'unknown', summary: counted }, nextStep };
  }
  if (isWatchedEnough(input)) return { headroom: { ...headroom, risk: 'fine', summary } };
  return {
    headroom: { ...headroom, risk: 'unknown', summary: `Its probes have been watched for only ${watched}.` },
    nextStep: 'Keep Probedeck running with permission to read events, or start it with --prometheus.',
  };
}
