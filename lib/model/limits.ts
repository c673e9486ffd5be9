import { sameJson } from './json';
import { handlerOf, handlerTypeOf, timingOf, typesIn, type Probe, type Probes, type ProbeType } from './probe';
import { applyEdit, type ProbeEdits } from './probe-edit';
import { validateProbe, type Problem } from './validation';

/** What an owner does not honour of one probe. Each is the reason, as a sentence. */
export interface ProbeLimits {
  all?: string;
  handler?: string;
  removal?: string;
  gracePeriod?: string;
  zeroDelay?: string;
}

export type Limits = Partial<Record<ProbeType, ProbeLimits>>;

/** What the owner would ignore of an edit. */
export function breaches(limits: ProbeLimits = {}, before: Probe | null, after: Probe | null): Problem[] {
  const problem = (field: string, message: string | false | undefined): Problem[] =>
    message ? [{ field, message }] : [];
  if (limits.all) return problem('', limits.all);
  if (!after) return problem('', before !== null && limits.removal);
  const grace = 'terminationGracePeriodSeconds';
  const zeroed = timingOf(after)?.initialDelaySeconds === 0 && Boolean(timingOf(before)?.initialDelaySeconds);
  return [
    ...problem('', !sameJson(handlerOf(before ?? {}), handlerOf(after)) && limits.handler),
    ...problem(grace, before?.[grace] !== after[grace] && limits.gracePeriod),
    ...problem('initialDelaySeconds', zeroed && limits.zeroDelay),
  ];
}

/** The first thing that the owner would ignore of these edits, if there is any. */
export function firstBreach(limits: Limits, probes: Probes, edits: ProbeEdits): string | undefined {
  return typesIn(edits).flatMap((type) =>
    breaches(limits[type], probes[type], applyEdit(probes[type], edits[type] ?? null)),
  )[0]?.message;
}

/** As `validateProbe`, but a probe needs no handler where its owner supplies one. */
export function validateWithin(limits: ProbeLimits = {}, type: ProbeType, probe: Probe): Problem[] {
  const supplied = limits.handler !== undefined && !handlerTypeOf(probe);
  return validateProbe(type, probe).filter(({ field }) => field !== '' || !supplied);
}
