import { describeEffect } from '../../model/describe-probe';
import { capitalise, formatLatency, formatSeconds, formatWindow } from '../../model/format';
import { PROBE_TYPES, sameHandler, timingOf, type ProbeType } from '../../model/probe';
import { detectionWindow, killWindow } from '../../model/timing';
import type { Remedy } from '../../model/verdict';
import { dominantFailures } from '../events';
import type { Evidence, Fault } from '../evidence';
import { passingSamples } from '../findings';

/** An app that needs longer than this to answer a health check is not merely slow. */
const LONGEST_TIMEOUT_SECONDS = 60;
const HEADROOM = 2;

function size(evidence: Evidence, fault: Fault, present: number): { seconds: number; reasoning: string } {
  const slowest = Math.max(...passingSamples(evidence, fault).map(({ seconds }) => seconds));
  // Answers that came in time were not the ones that fail, and say nothing of how long those take.
  if (slowest > present) {
    return {
      seconds: Math.ceil(HEADROOM * Number(slowest.toFixed(1))),
      reasoning: `Twice the slowest answer measured, ${formatLatency(slowest)}, rounded up.`,
    };
  }
  return {
    seconds: Math.min(3 * present, present + 10),
    reasoning: 'A first step: a probe that times out does not say how long the answer would have taken.',
  };
}

/** It times out too, or will once it gets to run, since it calls the same thing. */
function sharesFault({ container, faults }: Evidence, fault: Fault, type: ProbeType, timeoutSeconds: number): boolean {
  const probe = container.spec.probes[type];
  if (probe && sameHandler(probe, fault.settings) && timeoutSeconds <= (timingOf(fault.settings)?.timeoutSeconds ?? 0))
    return true;
  return faults.some(
    ({ replica }) =>
      dominantFailures(replica, type)?.kind === 'timeout' &&
      (timingOf(replica.spec.probes[type])?.timeoutSeconds ?? 0) >= timeoutSeconds,
  );
}

/** Raises every probe of the container that has the fault, so that one rollout is enough. */
export function raiseTimeout(evidence: Evidence, fault: Fault): Remedy | null {
  const { probes } = evidence.container.spec;
  const before = timingOf(probes[fault.probe]);
  const running = timingOf(fault.settings);
  // Timeouts under a shorter limit than the template's say nothing against the template.
  if (!before || !running || running.timeoutSeconds < before.timeoutSeconds) return null;
  const { seconds, reasoning } = size(evidence, fault, before.timeoutSeconds);
  const timeoutSeconds = Math.min(seconds, LONGEST_TIMEOUT_SECONDS);
  if (timeoutSeconds <= before.timeoutSeconds) return null;

  const others = PROBE_TYPES.filter((type) => {
    const present = timingOf(probes[type])?.timeoutSeconds ?? Infinity;
    const settable = !evidence.container.control.destination?.limits[type]?.all;
    return type !== fault.probe && settable && present < timeoutSeconds && sharesFault(evidence, fault, type, present);
  });
  const former = (fault.probe === 'startup' ? killWindow : detectionWindow)(before, 'hang');
  const effect = `${capitalise(describeEffect(fault.probe, { ...before, timeoutSeconds }))}, not ${formatWindow(former)}.`;
  return {
    probes: Object.fromEntries([fault.probe, ...others].map((type) => [type, { timeoutSeconds }])),
    label: `Raise timeout ${formatSeconds(before.timeoutSeconds)} → ${formatSeconds(timeoutSeconds)}`,
    effect: [effect, ...others.map((type) => `Raises the ${type} probe's too.`)].join(' '),
    reasoning: seconds > timeoutSeconds ? `${reasoning} It is capped at ${formatSeconds(timeoutSeconds)}.` : reasoning,
    workaround: false,
  };
}
