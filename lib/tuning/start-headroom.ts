import { deriveBudget } from '../audit/derive';
import type { Episode, Start } from '../model/probe/evidence';
import { timingOf } from '../model/probe/probe';
import { startGateOf } from '../model/probe/replay';
import {
  budgetFor,
  firstBudgetAbove,
  FIRST_BUDGET_SECONDS,
  MAX_BUDGET_SECONDS,
  NEW_PROBE_PERIOD_SECONDS,
} from '../model/probe/sizing';
import { killWindow, startBudget } from '../model/probe/timing';
import { countOf, formatSeconds, formatSpread } from '../model/text/format';
import type { Advice, TuningInput } from './advice';

/** The next start is longer than the longest of n with a chance of 1 in n + 1. */
const MIN_STARTS_TO_SHORTEN = 5;

/** The longest budget that still ends before the rollout is marked failed. */
function deadlineOf({ container, probes }: TuningInput): number {
  const progress = container.workload.record?.progress;
  const period = timingOf(probes.startup)?.periodSeconds ?? NEW_PROBE_PERIOD_SECONDS;
  return progress ? progress.deadlineSeconds - progress.minReadySeconds - period : Infinity;
}

/** What the starts that were seen need, with a floor for one on a cold node. */
function ampleBudgetOf(input: TuningInput): number {
  const longest = Math.max(0, ...input.evidence.starts.map(({ atLeast, atMost }) => atMost ?? atLeast));
  return Math.max(FIRST_BUDGET_SECONDS, Math.min(budgetFor(longest), MAX_BUDGET_SECONDS));
}

function countDirectStarts({ evidence }: TuningInput): number {
  return evidence.starts.filter(({ isDirect, atMost }) => isDirect && atMost !== null).length;
}

/** How much of the time that a start has now it must keep. It takes several starts to show that less will do. */
export function budgetToKeep(input: TuningInput, present: number): number {
  const starts = countDirectStarts(input);
  if (starts === 0) return present;
  return Math.min(present, Math.max(ampleBudgetOf(input), starts < MIN_STARTS_TO_SHORTEN ? deadlineOf(input) : 0));
}

function describe({ atLeast, atMost, isDirect }: Start, starts: number): string {
  const which = starts > 1 ? `The longest of ${countOf(starts, 'start')}` : 'The one start seen';
  if (atMost === null) return `${which} was killed after ${formatSeconds(atLeast)}`;
  if (atLeast === 0) return `${which} ${isDirect ? 'took' : 'was ready after'} at most ${formatSeconds(atMost)}`;
  return `${which} took ${formatSpread([atLeast, atMost])}`;
}

export function startAdvice(input: TuningInput): Advice | null {
  const { container, evidence, probes } = input;
  const probe = startGateOf(probes);
  const timing = timingOf(probes[probe]);
  if (!timing) return null;
  const limit = startBudget(timing);
  // A start that was killed under a shorter limit says nothing against this one.
  const starts = evidence.starts.filter(({ atLeast, atMost }) => atMost !== null || atLeast >= limit);
  const near = starts.filter(({ atLeast, mode }) => atLeast > killWindow(timing, mode).earliest / 2);
  const lengthOf = ({ atLeast, atMost }: Episode): number => atMost ?? atLeast;
  const [longest] = (near.length > 0 ? near : starts).toSorted((a, b) => lengthOf(b) - lengthOf(a));
  if (!longest) {
    const nextStep =
      probes.startup || probes.readiness
        ? 'The next pod that starts will be timed.'
        : 'Add a startup or readiness probe, so that starts can be timed.';
    return {
      headroom: { risk: 'unknown', probe, seen: null, limit, summary: 'No start of this image has been timed.' },
      nextStep,
    };
  }
  const allowed = killWindow(timing, longest.mode).earliest;
  const summary = `${describe(longest, starts.length)}. The ${probe} probe allows ${formatSeconds(allowed)}.`;
  const seen = longest.atLeast > 0 ? Math.ceil((longest.atLeast + lengthOf(longest)) / 2) : lengthOf(longest);
  const headroom = { probe, seen, limit: allowed, summary };

  if (near.length > 0) {
    const wanted = Math.max(
      ...near.map(({ atLeast, atMost }) => (atMost === null ? firstBudgetAbove(atLeast) : budgetFor(atMost))),
    );
    const seconds = Math.min(wanted, MAX_BUDGET_SECONDS, deadlineOf(input));
    const isCut = seconds === deadlineOf(input) && seconds < wanted;
    const reasoning = isCut
      ? "The time to start is the most that the rollout's deadline allows."
      : longest.atMost === null
        ? 'The time to start is a first estimate, because that start never ended.'
        : 'The time to start is twice the longest start, and at least 30 s more.';
    return {
      headroom: { ...headroom, risk: 'tight' },
      ...(seconds > limit && { change: { edits: deriveBudget(container, probes, seconds), reasoning } }),
      ...(isCut && { nextStep: "Raise the Deployment's progressDeadlineSeconds, to allow a longer start." }),
    };
  }
  if (lengthOf(longest) > allowed) {
    const nextStep =
      'Readiness passes later than the start may end. Add a startup probe with no initial delay to time it.';
    return { headroom: { ...headroom, risk: 'unknown' }, nextStep };
  }
  const ample = ampleBudgetOf(input);
  if (
    probe !== 'startup' ||
    countDirectStarts(input) < MIN_STARTS_TO_SHORTEN ||
    limit - timing.initialDelaySeconds <= 2 * ample
  )
    return { headroom: { ...headroom, risk: 'fine' } };
  const reasoning = `The time to start is twice the longest start, and at least ${formatSeconds(FIRST_BUDGET_SECONDS)}.`;
  return {
    headroom: { ...headroom, risk: 'lax' },
    change: { edits: deriveBudget(container, probes, ample + timing.initialDelaySeconds), reasoning },
  };
}
