import { auditContainer } from '../../audit/audit';
import { ensureProbes } from '../../audit/ensure';
import { NOTHING_OBSERVED } from '../../audit/observed';
import type { Config } from '../../config/config';
import { isOpen } from '../../model/api/audit-report';
import type { Finding } from '../../model/api/audit';
import type { WorkloadContainer } from '../../model/kubernetes/workload';
import { unmaskProbe } from '../../model/masking/unmasking';
import { withTwins } from '../../model/probe/limits';
import { typesIn, type Probes } from '../../model/probe/probe';
import { applyEdits, type ProbeEdits } from '../../model/probe/probe-edit';

const NO_IMAGE = 'It has no image, so it may be a patch of a container that has probes.';

export const EVERY_RULE = 'all';

export interface Fixes {
  /** Add the probes that the policy requires. */
  ensure: boolean;
  /** The ids of the rules whose fixes are applied, or `EVERY_RULE`. */
  rules: readonly string[];
}

export interface Skipped {
  subject: string;
  reason: string;
}

interface FixedContainer {
  probes: Probes;
  /** Why it still lacks something that was asked for. */
  reasons: string[];
}

export function isToFix(finding: Pick<Finding, 'rule' | 'silenced'>, rules: readonly string[]): boolean {
  return isOpen(finding) && (rules.includes(finding.rule) || rules.includes(EVERY_RULE));
}

/** Many rules never have a fix, so only those that were asked for by name are reported. */
export function whyNotFixed(left: Pick<Finding, 'rule'>[], rules: readonly string[]): string[] {
  return rules
    .filter((id) => left.some(({ rule }) => rule === id))
    .map((id) => `There is no safe fix for ${id} here. "probedeck audit" says what to do.`);
}

function withEdits(container: WorkloadContainer, edits: ProbeEdits): WorkloadContainer {
  const { spec } = container;
  const edited = applyEdits(spec.probes, withTwins(spec.notes?.limits ?? {}, edits));
  for (const type of typesIn(edited)) edited[type] &&= unmaskProbe(edited[type], spec.probes);
  return { ...container, spec: { ...spec, probes: { ...spec.probes, ...edited } } };
}

function openFindings(container: WorkloadContainer, rules: readonly string[], config: Config): Finding[] {
  if (rules.length === 0) return [];
  return auditContainer(container, NOTHING_OBSERVED, config.audit).filter((finding) => isToFix(finding, rules));
}

/** One fix may clear another finding or uncover one, so the container is audited again after each. */
function withRuleFixes(container: WorkloadContainer, rules: readonly string[], config: Config): WorkloadContainer {
  const applied = new Set<string>();
  for (let fixed = container; ;) {
    const next = openFindings(fixed, rules, config).find(({ fix }) => fix && !applied.has(JSON.stringify(fix.probes)));
    if (!next?.fix) return fixed;
    applied.add(JSON.stringify(next.fix.probes));
    fixed = withEdits(fixed, next.fix.probes);
  }
}

export function fixContainer(original: WorkloadContainer, { ensure, rules }: Fixes, config: Config): FixedContainer {
  const lacksProbe = ({ spec }: WorkloadContainer): boolean =>
    ensure && typesIn(spec.probes).some((type) => config.ensure[type] && !spec.probes[type]);
  if (!original.spec.image) return { probes: original.spec.probes, reasons: lacksProbe(original) ? [NO_IMAGE] : [] };

  let container = withRuleFixes(original, rules, config);
  const ensured = lacksProbe(container)
    ? ensureProbes(container, config.ensure, auditContainer(container, NOTHING_OBSERVED, config.audit))
    : null;
  if (ensured?.probes) container = withRuleFixes(withEdits(container, ensured.probes), rules, config);
  const left = whyNotFixed(openFindings(container, rules, config), rules);
  return { probes: container.spec.probes, reasons: ensured?.skipped ? [ensured.skipped, ...left] : left };
}
