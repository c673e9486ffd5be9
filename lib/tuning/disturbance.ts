import type { Cause } from '../model/api/verdict';
import type { Assessment } from '../triage/assess';

const TIMING_CAUSES: readonly Cause[] = ['timeout', 'slow-start'];
const SHARED_TROUBLE = ['node', 'neighbours', 'simultaneous', 'callee'];

export function isTimingCause(cause: Cause): boolean {
  return TIMING_CAUSES.includes(cause);
}

/** It is broken, or part of an incident, so its responses, stalls and starts say nothing of the healthy app. */
export function isDisturbed(assessment: Assessment | null): boolean {
  if (!assessment || assessment.verdict.recovered || assessment.verdict.provisional) return false;
  const { verdict, weighedFacts } = assessment;
  const isOwnTiming = isTimingCause(verdict.cause) || verdict.cause === 'unknown';
  return !isOwnTiming || weighedFacts.some(({ kind }) => SHARED_TROUBLE.includes(kind));
}
