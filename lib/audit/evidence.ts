import { DAY_MS } from '../model/durations';
import { FAILURE_LABELS, type FailureKind } from '../model/probe/failure';
import { countOf, formatAge, listOf, sumOf } from '../model/text/format';
import type { ProbeType } from '../model/probe/probe';
import type { Cause } from '../model/api/verdict';
import type { Observed } from './observed';
import type { RuleMatch } from './rule';

function timesOf(count: number): string {
  return count === 1 ? 'once' : countOf(count, 'time');
}

/** Of the last day, since older ones have more likely been dealt with. With no kinds, failures of any kind. */
export function failuresSeen({ failures, now }: Observed, types: ProbeType[], kinds?: FailureKind[]): string | null {
  const seen = failures.filter(
    ({ probe, kind, lastAt }) =>
      types.includes(probe) && (kinds?.includes(kind) ?? kind !== 'redirect') && now - Date.parse(lastAt) <= DAY_MS,
  );
  if (seen.length === 0) return null;
  const count = timesOf(sumOf(seen.map((failure) => failure.count)));
  const age = formatAge(now - Math.max(...seen.map(({ lastAt }) => Date.parse(lastAt))));
  const [probes, how] = [seen.map(({ probe }) => probe), seen.map(({ kind }) => FAILURE_LABELS[kind])].map((all) => [
    ...new Set(all),
  ]);
  return `The ${listOf(probes ?? [])} ${probes?.length === 1 ? 'probe' : 'probes'} failed at least ${count} (${how?.join(', ')}), most recently ${age} ago.`;
}

/** Timeouts, unless triage found that they are no fault of the timeout, as those of a hang are not. */
export function timeoutsSeen(observed: Observed, types: ProbeType[]): string | null {
  return observed.traits && !observed.traits.transient ? null : failuresSeen(observed, types, ['timeout']);
}

export function recentKills({ livenessKills, now }: Observed): Observed['livenessKills'] {
  return livenessKills.filter(({ at }) => now - at <= DAY_MS);
}

/** Liveness kills, unless triage found a cause that waiting longer would not fix. */
export function transientKillsSeen({ killsInDay, traits, now }: Observed): string | null {
  if (!killsInDay || (traits && !traits.transient)) return null;

  return `The liveness probe killed the container at least ${timesOf(killsInDay.count)} in the last day, most recently ${formatAge(now - killsInDay.lastAt)} ago.`;
}

/** Evidence makes a finding a warning, and a critical one while the container is down for one of `causes`. */
export function withEvidence(
  { trouble, cause }: Observed,
  evidence: string | null,
  causes: Cause[] = ['timeout'],
): Pick<RuleMatch, 'evidence' | 'severity'> {
  if (!evidence) return {};
  const fits = cause === null || causes.includes(cause);
  const down = (trouble === 'restarting' || trouble === 'unready') && fits;
  return { evidence, severity: down ? 'critical' : 'warning' };
}
