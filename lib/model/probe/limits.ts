import { sameJson, valueAt } from '../collections/json';
import {
  handlerOf,
  handlerTypeOf,
  sameHandler,
  timingOf,
  typesIn,
  type Probe,
  type Probes,
  type ProbeType,
} from './probe';
import { applyEdit, combineEdits, type ProbeEdits } from './probe-edit';
import { validateProbe, type Problem } from './validation';

/** What an owner does not honour of one probe. Each is the reason, as a sentence. */
export interface ProbeLimits {
  all?: string;
  handler?: string;
  removal?: string;
  gracePeriod?: string;
  zeroDelay?: string;
  period?: string;
  successThreshold?: string;
  /** Of the handler, only the path can be set, or taken away to leave a TCP probe. */
  allButPath?: string;
  /** The other probe that the same settings make, and that so takes every edit too. */
  twin?: { type: ProbeType; reason: string };
  /** Those of a source file that the container's probes already have. They are not judged, and may be copied. */
  expressions?: string[];
}

export type Limits = Partial<Record<ProbeType, ProbeLimits>>;

function keepsAllButPath(before: Probe | null, after: Probe): boolean {
  const [port, path] = [(before?.httpGet ?? before?.tcpSocket)?.port, after.httpGet?.path];
  return sameHandler(after, path ? { httpGet: { path, port } } : { tcpSocket: { port } });
}

/** What the owner would ignore of an edit. */
export function limitViolations(limits: ProbeLimits | undefined, before: Probe | null, after: Probe | null): Problem[] {
  if (!limits) return [];
  const problem = (field: string, message: string | false | undefined): Problem[] =>
    message ? [{ field, message }] : [];
  if (limits.all) return problem('', limits.all);
  if (!after) return problem('', before !== null && limits.removal);
  const grace = 'terminationGracePeriodSeconds';
  const zeroed = timingOf(after)?.initialDelaySeconds === 0 && Boolean(timingOf(before)?.initialDelaySeconds);
  return [
    ...problem('', !sameJson(handlerOf(before ?? {}), handlerOf(after)) && limits.handler),
    ...problem('', !keepsAllButPath(before, after) && limits.allButPath),
    ...problem('periodSeconds', before?.periodSeconds !== after.periodSeconds && limits.period),
    ...problem('successThreshold', before?.successThreshold !== after.successThreshold && limits.successThreshold),
    ...problem(grace, before?.[grace] !== after[grace] && limits.gracePeriod),
    ...problem('initialDelaySeconds', zeroed && limits.zeroDelay),
  ];
}

/** The first thing that the owner would ignore of these edits, if there is any. */
export function firstViolation(limits: Limits, probes: Probes, edits: ProbeEdits): string | undefined {
  return typesIn(edits).flatMap((type) =>
    limitViolations(limits[type], probes[type], applyEdit(probes[type], edits[type] ?? null)),
  )[0]?.message;
}

function writtenAt(probe: Probe, field: string): unknown {
  const header = /\[(\d+)\]\.name$/.exec(field)?.[1];
  return header ? probe.httpGet?.httpHeaders?.[Number(header)]?.name : valueAt(probe, field.split('.'));
}

/** As `validateProbe`, but a probe needs no handler where its owner supplies one, and may keep its expressions. */
export function validateWithin(limits: ProbeLimits = {}, type: ProbeType, probe: Probe): Problem[] {
  const supplied = limits.handler !== undefined && !handlerTypeOf(probe);
  const isUnknown = (field: string): boolean | undefined =>
    limits.expressions?.some((one) => one === writtenAt(probe, field));
  return validateProbe(type, probe).filter(({ field }) => (field === '' ? !supplied : !isUnknown(field)));
}

/** The edits, with each also made to its probe's twin. A twin's own edit has the last word. */
export function withTwins(limits: Limits, edits: ProbeEdits): ProbeEdits {
  const mirrored = typesIn(edits).flatMap((type) => {
    const twin = limits[type]?.twin;
    return twin ? [{ [twin.type]: edits[type] }] : [];
  });
  return mirrored.length > 0 ? combineEdits([...mirrored, edits]) : edits;
}
