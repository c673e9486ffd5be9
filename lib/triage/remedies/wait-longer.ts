import { describeEffect } from '../../model/probe/describe-probe';
import { capitalise, formatLatency, formatSeconds, formatWindow } from '../../model/text/format';
import {
  DEFAULT_TIMING,
  PROBE_TYPES,
  sameHandler,
  timingOf,
  type ProbeType,
  type Timing,
} from '../../model/probe/probe';
import {
  firstTimeoutAbove,
  MAX_STALL_SECONDS,
  MAX_TIMEOUT_SECONDS,
  thresholdForStall,
  timeoutFor,
  toleranceFor,
} from '../../model/probe/sizing';
import { detectionWindow, killWindow } from '../../model/probe/timing';
import type { Remedy } from '../../model/api/verdict';
import type { Facts } from '../facts/fact';
import { responseOf } from '../symptoms/probe-response';
import { failureGroups, neverPassed, type Failure } from '../symptoms/failure';

// Remedies that make a probe wait longer.

/** A probe that kills early has seen only the start of a stall. */
const MIN_STALL_TIMEOUT_SECONDS = 10;

/** A stall that got the app killed lasted at least as long as the probe takes to give up. */
function knownStall(failure: Failure): number {
  const killed = failure.trouble === 'restarting' && !neverPassed(failure);
  return killed ? detectionWindow(failure.timing, 'hang').earliest : 0;
}

function size(failure: Failure, slowest: number): { seconds: number; reasoning: string } {
  const present = failure.timing.timeoutSeconds;
  const firstStep = firstTimeoutAbove(present);
  // Responses that came in time were not the ones that fail, and say nothing of how long those take.
  if (slowest > present) {
    return {
      seconds: timeoutFor(slowest),
      reasoning: `Twice the slowest response measured, ${formatLatency(slowest)}, rounded up.`,
    };
  }
  const stall = knownStall(failure);
  const outlasting = stall > 0 ? Math.max(toleranceFor(stall), MIN_STALL_TIMEOUT_SECONDS) : 0;
  if (outlasting > firstStep) {
    const reasoning = `A stall lasted at least ${formatSeconds(stall)}. This is twice that, and at least ${MIN_STALL_TIMEOUT_SECONDS} s.`;
    return { seconds: outlasting, reasoning };
  }
  return {
    seconds: firstStep,
    reasoning: 'This is a first estimate: a timeout does not show how long the response would have taken.',
  };
}

/** It times out too, or will once it gets to run, since it calls the same thing. */
function sharesFault({ observation }: Facts, failure: Failure, type: ProbeType, timeoutSeconds: number): boolean {
  const probe = observation.container.spec.probes[type];
  if (probe && sameHandler(probe, failure.settings)) return true;
  return observation.failures.some(({ replica }) => {
    const event = failureGroups(replica, type)[0]?.[0];
    const runsAsWritten = (timingOf(replica.spec.probes[type])?.timeoutSeconds ?? 0) >= timeoutSeconds;
    return event && responseOf(replica, event).kind === 'timeout' && runsAsWritten;
  });
}

function effectOf(probe: ProbeType, before: Timing, after: Timing): string {
  const former = (probe === 'startup' ? killWindow : detectionWindow)(before, 'hang');
  return `${capitalise(describeEffect(probe, after))}, instead of ${formatWindow(former)}.`;
}

/** Raises every probe of the container that has the fault, so that one rollout is enough. */
export function raiseTimeout(facts: Facts, failure: Failure, slowest: number): Remedy | null {
  const { spec, control } = facts.observation.container;
  const before = timingOf(spec.probes[failure.probe]);
  // Timeouts under a shorter limit than the template's say nothing against the template.
  if (!before || failure.timing.timeoutSeconds < before.timeoutSeconds) return null;
  const { seconds, reasoning } = size(failure, slowest);
  const timeoutSeconds = Math.min(seconds, MAX_TIMEOUT_SECONDS);
  if (timeoutSeconds <= before.timeoutSeconds) return null;

  const others = PROBE_TYPES.filter((type) => {
    const present = timingOf(spec.probes[type])?.timeoutSeconds ?? Infinity;
    const settable = !control.destination?.limits[type]?.all;
    return type !== failure.probe && settable && present < timeoutSeconds && sharesFault(facts, failure, type, present);
  });
  const killsAtOnce = failure.probe === 'liveness' && before.failureThreshold === 1;
  const own = { timeoutSeconds, ...(killsAtOnce && { failureThreshold: DEFAULT_TIMING.failureThreshold }) };
  return {
    probes: { [failure.probe]: own, ...Object.fromEntries(others.map((type) => [type, { timeoutSeconds }])) },
    label: `Raise timeout ${formatSeconds(before.timeoutSeconds)} → ${formatSeconds(timeoutSeconds)}${killsAtOnce ? `, failure threshold 1 → ${own.failureThreshold}` : ''}`,
    effect: [
      effectOf(failure.probe, before, { ...before, ...own }),
      ...others.map((type) => `The ${type} probe's timeout is raised too.`),
    ].join(' '),
    reasoning: seconds > timeoutSeconds ? `${reasoning} It is capped at ${formatSeconds(timeoutSeconds)}.` : reasoning,
    workaround: false,
  };
}

/** For an app that responds at once that it is busy, so that a longer timeout would not help. */
export function outlastStall({ observation }: Facts, failure: Failure): Remedy | null {
  const before = timingOf(observation.container.spec.probes.liveness);
  const stall = knownStall(failure);
  if (!before || failure.probe !== 'liveness' || stall === 0) return null;
  const seconds = Math.max(MAX_STALL_SECONDS, toleranceFor(stall));
  const failureThreshold = thresholdForStall(before, seconds, 'refusal');
  if (failureThreshold <= before.failureThreshold) return null;
  return {
    probes: { liveness: { failureThreshold } },
    label: `Raise failure threshold ${before.failureThreshold} → ${failureThreshold}`,
    effect: effectOf('liveness', before, { ...before, failureThreshold }),
    reasoning: `A stall lasted at least ${formatSeconds(stall)}. This is twice that, and at least a minute.`,
    workaround: false,
  };
}
