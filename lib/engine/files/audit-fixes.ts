import { auditContainer } from '../../audit/audit';
import { ensureProbes } from '../../audit/ensure';
import { NOTHING_OBSERVED } from '../../audit/observed';
import type { Config } from '../../config/config';
import { isOpen } from '../../model/api/audit-report';
import type { Finding } from '../../model/api/audit';
import { isSome } from '../../model/collections/some';
import type { WorkloadContainer } from '../../model/kubernetes/workload';
import { unmaskProbe } from '../../model/masking/unmasking';
import { withTwins } from '../../model/probe/limits';
import { pickProbes, typesIn, type ProbeType, type SomeProbes } from '../../model/probe/probe';
import { applyEdits, changedTypes, type ProbeEdits } from '../../model/probe/probe-edit';

const NO_IMAGE = 'It has no image, so it may be a patch of a container that has probes.';
const NONE = { probes: null, skipped: null };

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
  /** Each holds some probes as they are to be, and is safe to make without the others. */
  changes: SomeProbes[];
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

/** A container with the fixes so far. */
class Fixing {
  container: WorkloadContainer;
  /** The probes that must change together, because some fix changes them all. */
  groups: ProbeType[][] = [];

  constructor(container: WorkloadContainer) {
    this.container = container;
  }

  apply(edits: ProbeEdits): void {
    const { spec } = this.container;
    const edited = applyEdits(spec.probes, withTwins(spec.notes?.limits ?? {}, edits));
    const types = typesIn(edited);
    for (const type of types) edited[type] &&= unmaskProbe(edited[type], spec.probes);
    this.container = { ...this.container, spec: { ...spec, probes: { ...spec.probes, ...edited } } };
    const joined = this.groups.filter((group) => group.some((type) => types.includes(type)));
    this.groups = [
      ...this.groups.filter((group) => !joined.includes(group)),
      [...new Set([...joined.flat(), ...types])],
    ];
  }

  /** One fix may clear another finding or uncover one, so it is audited again after each. Returns what is left. */
  applyRules(rules: readonly string[], config: Config): Finding[] {
    for (const applied = new Set<string>(); ;) {
      const findings = rules.length > 0 ? auditContainer(this.container, NOTHING_OBSERVED, config.audit) : [];
      const open = findings.filter((finding) => isToFix(finding, rules));
      const fix = open.find((each) => each.fix && !applied.has(JSON.stringify(each.fix.probes)))?.fix;
      if (!fix) return open;
      applied.add(JSON.stringify(fix.probes));
      this.apply(fix.probes);
    }
  }
}

export function fixContainer(original: WorkloadContainer, { ensure, rules }: Fixes, config: Config): FixedContainer {
  const lacksProbe = ({ spec }: WorkloadContainer): boolean =>
    ensure && typesIn(spec.probes).some((type) => config.ensure[type] && !spec.probes[type]);
  if (!original.spec.image) return { changes: [], reasons: lacksProbe(original) ? [NO_IMAGE] : [] };

  const fixing = new Fixing(original);
  fixing.applyRules(rules, config);
  const { probes: added, skipped } = lacksProbe(fixing.container)
    ? ensureProbes(fixing.container, config.ensure, auditContainer(fixing.container, NOTHING_OBSERVED, config.audit))
    : NONE;
  // A new liveness probe could kill a slow start without its startup probe. The others stand alone.
  if (added?.liveness) fixing.apply(added);
  else for (const type of typesIn(added ?? {})) fixing.apply({ [type]: added?.[type] });
  const left = whyNotFixed(fixing.applyRules(rules, config), rules);

  const { probes } = fixing.container.spec;
  const changed = fixing.groups.map((group) => changedTypes(original.spec.probes, pickProbes(probes, group)));
  return {
    changes: changed.filter(isSome).map((types) => pickProbes(probes, types)),
    reasons: skipped ? [skipped, ...left] : left,
  };
}
