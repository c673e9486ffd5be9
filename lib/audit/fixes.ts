import type { Fix } from '../model/api/audit';
import type { Remedy } from '../model/api/verdict';
import { describeHandler } from '../model/probe/describe-probe';
import { formatSeconds } from '../model/text/format';
import { DEFAULT_TIMING, timingOf, USUAL_STARTUP, type ProbeType, type Timing } from '../model/probe/probe';
import { thresholdForStall, toleranceFor, toleratedStallOf } from '../model/probe/sizing';
import { thresholdForBudget } from '../model/probe/timing';
import { deriveReadiness, deriveStartup, formatBudget, USUAL_START_SECONDS } from './derive';
import type { RuleInput } from './rule';

// The fixes that several rules share. Each only makes a probe wait longer.

/** With nothing measured, no fix makes a liveness probe wait longer than this. */
const MAX_GUESSED_WAIT_SECONDS = 120;

export function fixOf({ probes, label }: Remedy): Fix {
  return { probes, label };
}

function tolerate(liveness: Timing | null, seconds: number): Fix | null {
  if (!liveness) return null;
  const failureThreshold = thresholdForStall(liveness, Math.max(seconds, toleratedStallOf(DEFAULT_TIMING)));
  if (toleratedStallOf({ ...liveness, failureThreshold }) > MAX_GUESSED_WAIT_SECONDS) return null;
  return {
    probes: { liveness: { failureThreshold } },
    label: `Raise liveness failure threshold ${liveness.failureThreshold} → ${failureThreshold}`,
  };
}

/** Waits as long as Kubernetes' defaults, and well past the time at which the pod is marked unready. */
export function outlastReadiness({ timings: { liveness, readiness } }: RuleInput): Fix | null {
  return readiness && tolerate(liveness, toleranceFor(toleratedStallOf(readiness)));
}

/** The same edit where it can be, so that one rollout ends every finding about early kills. */
export function relaxLiveness(subject: RuleInput): Fix | null {
  return outlastReadiness(subject) ?? tolerate(subject.timings.liveness, 0);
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
