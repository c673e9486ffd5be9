import { isMeshProxy } from '../model/kubernetes/mesh';
import { isAtLeast, SEVERITIES, type AuditSettings, type Finding } from '../model/api/audit';
import { maskText } from '../model/masking/masking';
import { mapProbeTypes, timingOf } from '../model/probe/probe';
import type { WorkloadContainer } from '../model/kubernetes/workload';
import { asConfigured } from './configured';
import type { Observed } from './observed';
import { whyEditIsRejected } from './edit-rejection';
import { declaredSpec } from './pod';
import { RULES } from './registry';
import type { RuleMatch, Rule, RuleInput } from './rule';
import { routesTo } from './traffic';

/** The reason that is nearest to the container. */
function silenceOf({ id }: Rule, { workload, spec }: WorkloadContainer): string | null {
  const places = [workload.podSpec.traits?.silences, workload.record?.silences];
  const reason = [`${id}.${spec.name}`, id].flatMap((key) => places.map((silences) => silences?.[key])).find(Boolean);
  return reason ? maskText(reason) : null;
}

function findingOf(rule: Rule, hit: RuleMatch, container: WorkloadContainer, settings: AuditSettings): Finding {
  const { severity, silenced } = asConfigured(rule.id, hit.severity ?? rule.severity, settings);
  return {
    rule: rule.id,
    severity,
    probe: hit.probe,
    message: hit.message,
    evidence: hit.evidence ?? null,
    fix: hit.fix && !whyEditIsRejected(container, hit.fix.probes) ? hit.fix : null,
    silenced: silenceOf(rule, container) ?? silenced,
  };
}

function isCovered(rule: Rule, finding: Finding, earlier: Finding[]): boolean {
  return earlier.some(
    ({ rule: id, severity, evidence }) =>
      isAtLeast(severity, finding.severity) &&
      (rule.lastResort ? evidence !== null : rule.yieldsTo?.some((other) => other.id === id)),
  );
}

function worstFirst(a: Finding, b: Finding): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || Number(!a.evidence) - Number(!b.evidence);
}

function findingsOf(container: WorkloadContainer, observed: Observed, settings: AuditSettings): Finding[] {
  const { probes } = container.spec;
  const timings = mapProbeTypes((type) => timingOf(probes[type]));
  const subject: RuleInput = { container, probes, timings, routes: routesTo(container), observed };
  // An injector's choices would be reported once for each workload, to people who did not make them.
  const foreign = container.injected || isMeshProxy(container.spec);

  const findings: Finding[] = [];
  for (const rule of RULES) {
    const hit = rule.check(subject);
    if (!hit || (foreign && !hit.evidence && (hit.severity ?? rule.severity) !== 'critical')) continue;
    const finding = findingOf(rule, hit, container, settings);
    if (!isCovered(rule, finding, findings)) findings.push(finding);
  }
  return findings;
}

/** Worst first. The probes are read from `container.spec`, so an edit can be audited before it is made. */
export function auditContainer(container: WorkloadContainer, observed: Observed, settings: AuditSettings): Finding[] {
  if (container.spec.role === 'init') return [];
  const findings = findingsOf(container, observed, settings);
  const spec = declaredSpec(container);
  if (spec.probes === container.spec.probes) return findings.sort(worstFirst);
  // An edit neither adds nor clears what has only been observed.
  const isObservation = ({ rule }: Finding): boolean => RULES.some(({ id, lastResort }) => lastResort && id === rule);
  const observations = findingsOf({ ...container, spec }, observed, settings).filter(isObservation);
  return [...findings.filter((finding) => !isObservation(finding)), ...observations].sort(worstFirst);
}
