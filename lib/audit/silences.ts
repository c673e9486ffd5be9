import type { Finding } from '../model/api/audit';
import { isOpen } from '../model/api/audit-report';
import { sameJson } from '../model/collections/json';
import type { WorkloadContainer } from '../model/kubernetes/workload';
import { maskText } from '../model/masking/masking';
import type { ProbeEdits } from '../model/probe/probe-edit';
import { isClearedBy } from './agreement';
import { RULES } from './registry';
import type { Rule, RuleInput } from './rule';

/** The reason that is nearest to the container. */
export function silenceOf({ id }: Rule, { workload, spec }: WorkloadContainer): string | null {
  const places = [workload.podSpec.traits?.silences, workload.record?.silences];
  const reason = [`${id}.${spec.name}`, id].flatMap((key) => places.map((silences) => silences?.[key])).find(Boolean);
  return reason ? maskText(reason) : null;
}

/** The silenced finding that these edits would fix, though someone has chosen to keep it. */
export function silencedFixedBy(edits: ProbeEdits, subject: RuleInput, findings: Finding[]): Finding | undefined {
  return findings.find((finding) => {
    const rule = !isOpen(finding) && RULES.find(({ id }) => id === finding.rule);
    return rule && (sameJson(finding.fix?.probes, edits) || isClearedBy(rule, subject, edits));
  });
}
