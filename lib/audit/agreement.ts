import type { Fix } from '../model/api/audit';
import { NUMBER_FIELDS } from '../model/probe/probe';
import type { ProbeEdits } from '../model/probe/probe-edit';
import { fixOf } from './fixes';
import { NOTHING_OBSERVED, type Observed } from './observed';
import type { Rule, RuleInput, RuleMatch } from './rule';
import { inputAfter } from './rule-input';

// One container gets one advice: Triage's while it has a verdict, and otherwise Tune's wherever Tune has any.

export function isClearedBy(rule: Rule, subject: RuleInput, edits: ProbeEdits): boolean {
  return rule.check(inputAfter(subject, edits)) === null;
}

/** Any other fix would cost a rollout that does not end the trouble. */
function withVerdict(
  rule: Rule,
  hit: RuleMatch,
  subject: RuleInput,
  { remedy, isSafe }: NonNullable<Observed['verdict']>,
): RuleMatch {
  if (!remedy || !hit.evidence) return { ...hit, fix: null };
  if (rule.lastResort || isClearedBy(rule, subject, remedy.probes))
    return { ...hit, fix: isSafe ? fixOf(remedy) : null };
  // The verdict explains what was observed by another fault, so that does not raise this one.
  const asWritten = rule.check({ ...subject, observed: NOTHING_OBSERVED });
  return { ...(asWritten ?? { ...hit, severity: 'warning' }), fix: null };
}

function setsTiming({ probes }: Fix): boolean {
  return Object.values(probes).some((edit) => NUMBER_FIELDS.some((field) => edit?.[field] !== undefined));
}

function tunedFix(rule: Rule, fix: Fix, subject: RuleInput): Fix | null {
  const { tuning } = subject.observed;
  if (!tuning || !setsTiming(fix) || fix.probes === tuning.recommended?.probes) return fix;
  if (tuning.recommended)
    return isClearedBy(rule, subject, tuning.recommended.probes) ? fixOf(tuning.recommended) : null;
  return inputAfter(subject, fix.probes).observed.tuning?.recommended ? null : fix;
}

/** The rule's match, with a fix that neither Triage nor Tune would object to, or with none. */
export function agreedMatch(rule: Rule, subject: RuleInput): RuleMatch | null {
  const hit = rule.check(subject);
  if (!hit) return null;
  const { verdict } = subject.observed;
  return verdict
    ? withVerdict(rule, hit, subject, verdict)
    : { ...hit, fix: hit.fix && tunedFix(rule, hit.fix, subject) };
}
