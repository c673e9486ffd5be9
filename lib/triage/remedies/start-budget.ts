import { deriveBudget, formatBudget } from '../../audit/derive';
import { formatSeconds } from '../../model/text/format';
import type { WorkloadContainer } from '../../model/kubernetes/workload';
import { maskProbes } from '../../model/masking/masking';
import { handlerOf, sameHandler, timingOf, withHandler, type Probes } from '../../model/probe/probe';
import { applyEdits, editBetween } from '../../model/probe/probe-edit';
import { budgetFor, firstBudgetAbove, MAX_BUDGET_SECONDS } from '../../model/probe/sizing';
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

export function allowSlowStart(container: WorkloadContainer, measured: number | null): Remedy | null {
  const { probes } = container.spec;
  const timing = timingOf(probes.startup ?? probes.liveness);
  if (!timing || startBudget(timing) >= MAX_BUDGET_SECONDS) return null;
  const { seconds, reasoning } = size(startBudget(timing), measured);
  const edits = deriveBudget(container, probes, Math.min(seconds, MAX_BUDGET_SECONDS));
  const { startup, liveness } = applyEdits(probes, edits);
  const next = timingOf(startup ?? liveness ?? null) ?? timing;
  const budget = formatBudget(next);
  const gain = `The app gets ${budget} to start, instead of ${formatBudget(timing)}.`;
  const cap = seconds > MAX_BUDGET_SECONDS ? ` It is capped at ${formatSeconds(MAX_BUDGET_SECONDS)}.` : '';
  const common = { probes: edits, reasoning: reasoning + cap, workaround: false };
  if (!startup) {
    const effect = `${gain} A startup probe cannot be added here, so a hang in that time is not detected.`;
    return { ...common, label: `Delay liveness by ${formatSeconds(next.initialDelaySeconds)}`, effect };
  }
  const label = probes.startup ? `Allow ${budget} to start` : `Add a ${budget} startup probe`;
  return { ...common, label, effect: `${gain} After startup, a hang is detected as fast as now.` };
}

/** For a startup probe that passes before the app is up, as a TCP check does, and so lets liveness begin too soon. */
export function alignStartup(probes: Probes, measured: number | null): Remedy | null {
  const { startup, liveness } = maskProbes(probes);
  const [timing, killing] = [timingOf(startup), timingOf(liveness)];
  if (!startup || !liveness || !timing || !killing || sameHandler(startup, liveness)) return null;
  const { seconds, reasoning } = size(startBudget(killing), measured);
  const failureThreshold = thresholdForBudget(
    timing,
    Math.min(Math.max(seconds, startBudget(timing)), MAX_BUDGET_SECONDS),
  );
  const timeoutSeconds = Math.max(timing.timeoutSeconds, killing.timeoutSeconds);
  return {
    probes: {
      startup: editBetween(startup, { ...withHandler(startup, handlerOf(liveness)), failureThreshold, timeoutSeconds }),
    },
    label: 'Use the liveness handler for startup',
    effect: `The startup probe will use the liveness probe's handler, and give the app ${formatBudget({ ...timing, failureThreshold })} to pass.`,
    reasoning,
    workaround: false,
  };
}
