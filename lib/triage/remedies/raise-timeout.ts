import { describeEffect } from '../../model/describe-probe';
import { capitalise, formatSeconds, formatWindow } from '../../model/format';
import { PROBE_TYPES, timingOf } from '../../model/probe';
import { detectionWindow, killWindow } from '../../model/timing';
import type { Remedy } from '../../model/verdict';
import { dominantFailures } from '../events';
import type { Evidence } from '../evidence';

/** An app that needs longer than this to answer a health check is not merely slow. */
const LONGEST_TIMEOUT_SECONDS = 60;

/** A failed probe does not say how long the answer would have taken, so the step is generous. */
function nextTimeout(seconds: number): number {
  return Math.min(3 * seconds, seconds + 10, LONGEST_TIMEOUT_SECONDS);
}

/** Raises every probe of the container that times out, so that one rollout is enough. */
export function raiseTimeout({ container, faults }: Evidence): Remedy | null {
  const raises = PROBE_TYPES.flatMap((type) => {
    const before = timingOf(container.spec.probes[type]);
    if (!before || before.timeoutSeconds >= LONGEST_TIMEOUT_SECONDS) return [];
    // Timeouts under a shorter limit than the template's say nothing against the template.
    const timesOut = faults.some(
      ({ replica }) =>
        dominantFailures(replica, type)?.kind === 'timeout' &&
        (timingOf(replica.spec.probes[type])?.timeoutSeconds ?? 0) >= before.timeoutSeconds,
    );
    return timesOut ? { type, before, after: { ...before, timeoutSeconds: nextTimeout(before.timeoutSeconds) } } : [];
  });
  const main = raises.find(({ type }) => faults.some(({ probe }) => probe === type));
  if (!main) return null;

  const { type, before, after } = main;
  const former = (type === 'startup' ? killWindow : detectionWindow)(before, 'hang');
  const others = raises
    .filter((raise) => raise !== main)
    .map((raise) => ` Raises the ${raise.type} timeout to ${formatSeconds(raise.after.timeoutSeconds)} too.`);
  return {
    probes: Object.fromEntries(raises.map((raise) => [raise.type, { timeoutSeconds: raise.after.timeoutSeconds }])),
    label: `Raise timeout ${formatSeconds(before.timeoutSeconds)} → ${formatSeconds(after.timeoutSeconds)}`,
    effect: `${capitalise(describeEffect(type, after))}, not ${formatWindow(former)}.${others.join('')}`,
  };
}
