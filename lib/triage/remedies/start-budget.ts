import { formatSeconds } from '../../model/text/format';
import type { ProbeLimits } from '../../model/probe/limits';
import { maskProbes } from '../../model/masking/masking';
import {
  DEFAULT_TIMING,
  handlerOf,
  sameHandler,
  timingOf,
  withHandler,
  type Probes,
  type Timing,
} from '../../model/probe/probe';
import { editBetween } from '../../model/probe/probe-edit';
import { budgetFor, firstBudgetAbove, MAX_BUDGET_SECONDS, NEW_PROBE_PERIOD_SECONDS } from '../../model/probe/sizing';
import { startBudget, thresholdForBudget } from '../../model/probe/timing';
import type { Remedy } from '../../model/api/verdict';

function size(present: number, measured: number | null): { seconds: number; reasoning: string } {
  // A start that fitted the present budget says nothing of the ones that do not.
  if (measured !== null && measured > present) {
    return {
      seconds: budgetFor(measured),
      reasoning: `The longest startup seen took ${formatSeconds(measured)}. This is twice that, and at least 30 s more.`,
    };
  }
  return {
    seconds: firstBudgetAbove(present),
    reasoning: 'This is a high first estimate, because no startup has been measured. You can lower it later.',
  };
}

function withBudget(timing: Timing, seconds: number): { failureThreshold: number; budget: string } {
  const failureThreshold = thresholdForBudget(timing, seconds);
  return { failureThreshold, budget: formatSeconds(startBudget({ ...timing, failureThreshold })) };
}

/** A larger budget for the startup probe, or a new one that copies the liveness handler. */
export function allowSlowStart(probes: Probes, measured: number | null, limits?: ProbeLimits): Remedy | null {
  const timing = timingOf(probes.startup ?? probes.liveness);
  if (!timing || startBudget(timing) >= MAX_BUDGET_SECONDS) return null;
  const present = formatSeconds(startBudget(timing));
  const { seconds, reasoning } = size(startBudget(timing), measured);
  const base = probes.startup ? timing : { ...DEFAULT_TIMING, periodSeconds: NEW_PROBE_PERIOD_SECONDS };
  const { failureThreshold, budget } = withBudget(base, Math.min(seconds, MAX_BUDGET_SECONDS));
  const effect = `The app gets ${budget} to start, instead of ${present}. After startup, a hang is detected as fast as now.`;
  const cap = seconds > MAX_BUDGET_SECONDS ? ` It is capped at ${formatSeconds(MAX_BUDGET_SECONDS)}.` : '';
  const common = { effect, reasoning: reasoning + cap, workaround: false };
  if (probes.startup)
    return { ...common, probes: { startup: { failureThreshold } }, label: `Allow ${budget} to start` };

  if (limits?.all || limits?.handler) {
    const allowed = Math.ceil(Math.min(seconds, MAX_BUDGET_SECONDS));
    const initialDelaySeconds = timing.initialDelaySeconds + allowed - startBudget(timing);
    return {
      ...common,
      probes: { liveness: { initialDelaySeconds } },
      label: `Delay liveness by ${formatSeconds(initialDelaySeconds)}`,
      effect: `The app gets ${formatSeconds(allowed)} to start, instead of ${present}. The owner does not support a startup probe, so a hang in that time is not detected.`,
    };
  }

  const handler = handlerOf(maskProbes(probes).liveness ?? {});
  const startup = {
    ...handler,
    periodSeconds: base.periodSeconds,
    timeoutSeconds: timing.timeoutSeconds,
    failureThreshold,
  };
  return { ...common, probes: { startup }, label: `Add a ${budget} startup probe` };
}

/** For a startup probe that passes before the app is up, as a TCP check does, and so lets liveness begin too soon. */
export function alignStartup(probes: Probes, measured: number | null): Remedy | null {
  const { startup, liveness } = maskProbes(probes);
  const [timing, killing] = [timingOf(startup), timingOf(liveness)];
  if (!startup || !liveness || !timing || !killing || sameHandler(startup, liveness)) return null;
  const { seconds, reasoning } = size(startBudget(killing), measured);
  const { failureThreshold, budget } = withBudget(
    timing,
    Math.min(Math.max(seconds, startBudget(timing)), MAX_BUDGET_SECONDS),
  );
  const timeoutSeconds = Math.max(timing.timeoutSeconds, killing.timeoutSeconds);
  return {
    probes: {
      startup: editBetween(startup, { ...withHandler(startup, handlerOf(liveness)), failureThreshold, timeoutSeconds }),
    },
    label: 'Use the liveness handler for startup',
    effect: `The startup probe will use the liveness probe's handler, and give the app ${budget} to pass.`,
    reasoning,
    workaround: false,
  };
}
