import * as z from 'zod';
import { isAtLeast, SEVERITIES } from '../model/api/audit';
import { groupBy } from '../model/collections/some';

/** The reason that silences a finding which the baseline has. */
export const IN_BASELINE = 'It is in the baseline.';

const workload = z.object({ kind: z.string(), name: z.string() });
const findingSchema = z.object({
  rule: z.string(),
  severity: z.enum(SEVERITIES),
  probe: z.string().nullable(),
  silenced: z.string().nullable(),
  location: z.object({ file: z.string(), environment: z.string().optional() }).nullable(),
  containerId: z.string().nullish(),
  containerIds: z.array(z.string()).optional(),
  /** Of a Google health check. */
  resource: z.string().optional(),
});
const containerSchema = z.object({
  id: z.string(),
  namespace: z.string(),
  workload,
  name: z.string(),
  file: z.string().nullish(),
});

/** What is needed of the output of `audit -o json`. */
export const baselineSchema = z.object({
  containers: z.array(containerSchema),
  findings: z.array(findingSchema),
  silenced: z.array(findingSchema).default([]),
});

export type Baseline = z.infer<typeof baselineSchema>;
type Known = z.infer<typeof findingSchema>;
type Subject = z.infer<typeof containerSchema>;

/** Ids depend on where the checkout is, so a finding is known by names. No key has a line or a message. */
interface Identity {
  subject: string;
  exact: string[];
  /** For a finding whose file or environment has moved, or whose workload gets a new name at each rendering. */
  loose: string[];
}

function subjectKey({ file, namespace, workload: { kind, name }, name: container }: Subject): string {
  return JSON.stringify([file ?? null, namespace, kind, name, container]);
}

/** A saved finding may stand for several environments, and has an identity in each. */
function identifier(containers: readonly Subject[]): (finding: Known) => Identity[] {
  const byId = new Map(containers.map((each) => [each.id, each]));
  return ({ rule, probe, location, containerId, containerIds, resource }) => {
    const identity = (subject: string, loose: string[]): Identity => {
      const keyOf = (key: string): string => `${rule} ${probe} ${key}`;
      return { subject, exact: [keyOf(subject)], loose: loose.map(keyOf) };
    };
    if (resource) return [identity(JSON.stringify([location?.file, resource]), [])];
    const own = (containerIds ?? [containerId]).flatMap((id) => byId.get(id ?? '') ?? []);
    return own.map((each) => {
      const places = location?.environment ? [JSON.stringify([each.file, location.file, each.name])] : [];
      return identity(subjectKey(each), [subjectKey({ ...each, file: null }), ...places]);
    });
  };
}

/**
 * Those of the findings that the baseline has too, at the same severity or a worse one. Each of its own counts once.
 * The findings must not be merged yet, or one environment would excuse another.
 */
export function knownFindings<Each extends Known>(
  findings: readonly Each[],
  containers: readonly Subject[],
  baseline: Baseline,
): Set<Each> {
  const [identify, identifyEarlier] = [identifier(containers), identifier(baseline.containers)];
  const earlier = [...baseline.findings, ...baseline.silenced.filter(({ silenced }) => silenced === IN_BASELINE)];
  const unused = new Set(
    earlier.flatMap((each) => identifyEarlier(each).map((identity) => ({ severity: each.severity, ...identity }))),
  );
  const [audited, auditedEarlier] = [new Set(containers.map(subjectKey)), new Set(baseline.containers.map(subjectKey))];
  const known = new Set<Each>();
  for (const kind of ['exact', 'loose'] as const) {
    // A container that is in both runs has not moved, so it neither excuses another nor is excused by one.
    const mayMatch = ({ subject }: Identity): boolean =>
      kind === 'exact' || !(audited.has(subject) && auditedEarlier.has(subject));
    const pairs = [...unused].filter(mayMatch).flatMap((entry) => entry[kind].map((key) => ({ key, entry })));
    const byKey = new Map(groupBy(pairs, ({ key }) => key).map((group) => [group[0].key, group]));
    for (const finding of findings.filter((each) => each.silenced === null && !known.has(each))) {
      const keys = identify(finding).flatMap((identity) => (mayMatch(identity) ? identity[kind] : []));
      const candidates = keys.flatMap((key) => byKey.get(key) ?? []);
      const match = candidates.find(({ entry }) => unused.has(entry) && isAtLeast(entry.severity, finding.severity));
      if (match && unused.delete(match.entry)) known.add(finding);
    }
  }
  return known;
}
