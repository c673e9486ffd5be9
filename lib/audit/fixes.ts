import type { Fix } from '../model/api/audit';
import { describeHandler } from '../model/probe/describe-probe';
import { formatSeconds } from '../model/text/format';
import { DEFAULT_TIMING, timingOf, USUAL_STARTUP, type ProbeType, type Timing } from '../model/probe/probe';
import { attemptSpacing, detectionWindow, thresholdForBudget } from '../model/probe/timing';
import { deriveReadiness, deriveStartup, formatBudget, USUAL_START_SECONDS } from './derive';
import type { RuleInput } from './rule';

// The fixes that several rules share. Each only makes a probe wait longer.

/** How long a stall must last before the probe can act on it. */
export function toleratedStallOf(timing: Timing): number {
  return detectionWindow(timing, 'hang').earliest;
}

/** Waits as long as Kubernetes' defaults, and twice as long as readiness: one edit for every rule about early kills. */
export function relaxLiveness({ timings: { liveness, readiness } }: RuleInput): Fix | null {
  if (!liveness) return null;
  const seconds = Math.max(toleratedStallOf(DEFAULT_TIMING), readiness ? 2 * toleratedStallOf(readiness) : 0);
  const needed = Math.ceil((seconds - liveness.timeoutSeconds) / attemptSpacing(liveness, 'hang')) + 1;
  const failureThreshold = Math.max(needed, DEFAULT_TIMING.failureThreshold);
  return {
    probes: { liveness: { failureThreshold } },
    label: `Raise liveness failure threshold ${liveness.failureThreshold} → ${failureThreshold}`,
  };
}

/** From 1 s to `seconds`, or to the period where that is shorter. */
export function raiseTimeouts({ timings }: RuleInput, types: ProbeType[], seconds: number): Fix | null {
  const timeoutSeconds = Math.min(seconds, ...types.map((type) => timings[type]?.periodSeconds ?? seconds));
  if (timeoutSeconds <= DEFAULT_TIMING.timeoutSeconds) return null;
  return {
    probes: Object.fromEntries(types.map((type) => [type, { timeoutSeconds }])),
    label: `Raise timeout 1 s → ${formatSeconds(timeoutSeconds)}`,
  };
}

/** At least `seconds` to start, from the startup probe that is there or from a new one. */
export function allowStart({ container, probes, timings }: RuleInput, seconds: number): Fix | null {
  const usual = { ...DEFAULT_TIMING, ...USUAL_STARTUP };
  const timing = probes.startup ? timings.startup : usual;
  if (!timing) return null;
  const failureThreshold = Math.max(
    timing.failureThreshold,
    thresholdForBudget(timing, Math.max(seconds, USUAL_START_SECONDS)),
  );
  if (probes.startup) {
    return {
      probes: { startup: { failureThreshold } },
      label: `Allow ${formatBudget({ ...timing, failureThreshold })} to start`,
    };
  }
  const startup = deriveStartup(container, { ...USUAL_STARTUP, failureThreshold });
  if (typeof startup === 'string') return null;
  return { probes: { startup }, label: `Add a ${formatBudget(timingOf(startup) ?? usual)} startup probe` };
}

export function addReadiness({ container }: RuleInput): Fix | null {
  const readiness = deriveReadiness(container, {});
  if (typeof readiness === 'string') return null;
  return {
    probes: { readiness },
    label: `Add a readiness probe (${describeHandler(readiness, container.spec.ports)})`,
  };
}
