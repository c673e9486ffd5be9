import { deriveBudget } from '../audit/derive';
import { DEFAULT_TIMING, sameHandler, timingOf, type Timing } from '../model/probe/probe';
import { combineEdits, editBetween, type ProbeEdits } from '../model/probe/probe-edit';
import { affects } from '../model/probe/replay';
import { repeatedResponseOf, responsesIn, spansOf } from '../model/probe/responses';
import {
  firstTimeoutAbove,
  thresholdForStall,
  timeoutFor,
  toleranceFor,
  toleratedStallOf,
} from '../model/probe/sizing';
import { detectionWindow, killWindow, startBudget } from '../model/probe/timing';
import { formatSeconds } from '../model/text/format';
import { MIN_ATTEMPTS, type Advice, type TuningInput } from './advice';
import { measuredOf } from './response-headroom';
import { isStall, isWatchedEnough, toleranceOf } from './stall-headroom';
import { budgetToKeep } from './start-headroom';

/** A probe is lax if a hang goes unnoticed for longer than this, and for this many times as long as it needs to. */
const LAX = { seconds: 60, ratio: 1.5 };
const MIN_TIMEOUT_SECONDS = 2;
/** An exec probe starts a process each time. */
const MIN_PERIOD_SECONDS = { exec: 10, other: 5 };

function unnoticedFor(timing: Timing): number {
  return detectionWindow(timing, 'hang').latest;
}

function shortestTimeout({ evidence, probes }: TuningInput, { timeoutSeconds }: Timing): number {
  const { responses, exceeded } = measuredOf(evidence, probes, 'liveness');
  const slow = repeatedResponseOf(spansOf(evidence.latency, probes, 'liveness'));
  if (slow === null || responses < MIN_ATTEMPTS) return timeoutSeconds;
  return Math.min(timeoutSeconds, Math.max(MIN_TIMEOUT_SECONDS, timeoutFor(slow), ...exceeded.map(firstTimeoutAbove)));
}

/** A readiness probe must act first. One that makes the same call and is itself slow to act is made stricter too. */
function followsLiveness({ container, probes: { liveness, readiness } }: TuningInput): boolean {
  const [timing, limits] = [timingOf(readiness), container.control.destination?.limits.readiness];
  if (!liveness || !readiness || !timing || limits?.all || limits?.period) return false;
  return sameHandler(liveness, readiness) && toleratedStallOf(timing) > toleratedStallOf(DEFAULT_TIMING);
}

function readinessEdits(input: TuningInput, { periodSeconds, timeoutSeconds, failureThreshold }: Timing): ProbeEdits {
  const timing = timingOf(input.probes.readiness);
  const liveness = { ...DEFAULT_TIMING, periodSeconds, timeoutSeconds, failureThreshold };
  if (!timing || !followsLiveness(input) || toleratedStallOf(timing) < toleratedStallOf(liveness)) return {};
  return {
    readiness: editBetween(timing, {
      ...timing,
      periodSeconds,
      timeoutSeconds,
      failureThreshold: failureThreshold - 1,
    }),
  };
}

/** The strictest timing that the evidence allows. It waits at least as long as Kubernetes' defaults, and as readiness. */
function strictestOf(input: TuningInput, timing: Timing): Timing {
  const { container, evidence, probes } = input;
  const timeoutSeconds = shortestTimeout(input, timing);
  const shortestPeriod = Math.max(timeoutSeconds, MIN_PERIOD_SECONDS[probes.liveness?.exec ? 'exec' : 'other']);
  const keepsPeriod = container.control.destination?.limits.liveness?.period;
  const base = {
    ...timing,
    timeoutSeconds,
    periodSeconds: keepsPeriod ? timing.periodSeconds : Math.min(timing.periodSeconds, shortestPeriod),
  };
  const readiness = followsLiveness(input) ? null : timingOf(probes.readiness);
  const responses = responsesIn(spansOf(evidence.latency, probes, 'liveness'));
  const waits = [
    toleratedStallOf(DEFAULT_TIMING),
    readiness ? toleratedStallOf(readiness) + 1 : 0,
    toleranceFor(responses.reduce((slowest, { seconds }) => Math.max(slowest, seconds), 0)),
    toleranceFor(evidence.looseFailures.reduce((longest, { atMost }) => Math.max(longest, atMost), 0)),
  ];
  const thresholds = evidence.stalls
    .filter((stall) => isStall(stall) && affects(stall, base))
    .map((stall) => thresholdForStall(base, toleranceOf(stall), stall.mode));
  return { ...base, failureThreshold: Math.max(thresholdForStall(base, Math.max(...waits)), ...thresholds) };
}

export function hangAdvice(input: TuningInput): Advice | null {
  const { probes } = input;
  const timing = timingOf(probes.liveness);
  if (!timing) return null;
  const limit = unnoticedFor(timing);
  const headroom = { probe: 'liveness' as const, seen: null, limit };
  if (probes.liveness?.tcpSocket) {
    const summary = 'A TCP probe may never notice a hang, because the kernel accepts its connection.';
    return { headroom: { ...headroom, risk: 'unknown', summary } };
  }
  const summary = `A hang goes unnoticed for up to ${formatSeconds(limit)}.`;
  if (!isWatchedEnough(input))
    return { headroom: { ...headroom, risk: limit > LAX.seconds ? 'unknown' : 'fine', summary } };

  const strictest = strictestOf(input, timing);
  const seen = Math.min(limit, unnoticedFor(strictest));
  if (limit <= Math.max(LAX.seconds, LAX.ratio * seen))
    return { headroom: { ...headroom, seen, risk: 'fine', summary } };

  const liveness = editBetween(timing, strictest);
  // With no startup probe, the liveness probe's patience is also what lets the app start.
  const budget = budgetToKeep(input, killWindow(timing, 'hang').earliest);
  const stricter = { ...probes, liveness: { ...probes.liveness, ...strictest } };
  const keepsStart = !probes.startup && startBudget(strictest) < budget;
  return {
    headroom: {
      ...headroom,
      seen,
      risk: 'lax',
      summary: `${summary} By what was seen, ${formatSeconds(seen)} is enough.`,
    },
    change: {
      edits: combineEdits([
        { liveness },
        readinessEdits(input, strictest),
        keepsStart ? deriveBudget(input.container, stricter, budget) : {},
      ]),
      reasoning: `The liveness probe waits twice the longest stall, at least as long as Kubernetes' defaults, and longer than the readiness probe.${keepsStart ? ` A start still gets ${formatSeconds(budget)}.` : ''}`,
    },
  };
}
