import { isMeshProxy } from '../model/kubernetes/mesh';
import { isAtLeast, SEVERITIES, type AuditSettings, type Finding } from '../model/api/audit';
import { isOpen } from '../model/api/audit-report';
import type { WorkloadContainer } from '../model/kubernetes/workload';
import { agreedMatch } from './agreement';
import { asConfigured } from './configured';
import type { Observed } from './observed';
import { whyEditIsRejected } from './edit-rejection';
import { declaredSpec } from './pod';
import { RULES } from './registry';
import type { RuleMatch, Rule, RuleInput } from './rule';
import { inputOf } from './rule-input';
import { silencedFixedBy, silenceOf } from './silences';

function findingOf(rule: Rule, hit: RuleMatch, { container, observed }: RuleInput, settings: AuditSettings): Finding {
  const { severity, silenced } = asConfigured(rule.id, hit.severity ?? rule.severity, settings);
  return {
    rule: rule.id,
    severity,
    probe: hit.probe,
    message: hit.message,
    evidence: hit.evidence ?? null,
    fix: hit.fix && !whyEditIsRejected(container, hit.fix.probes) ? hit.fix : null,
    inTriage: observed.verdict !== null,
    silenced: silenceOf(rule, container) ?? silenced,
  };
}

function isCovered(rule: Rule, finding: Finding, earlier: Finding[]): boolean {
  return earlier.some(
    ({ rule: id, severity, evidence, fix }) =>
      isAtLeast(severity, finding.severity) &&
      (evidence || !finding.evidence) &&
      (rule.lastResort ? fix || !finding.fix : rule.yieldsTo?.some((other) => other.id === id)),
  );
}

function worstFirst(a: Finding, b: Finding): number {
  return (
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
    Number(!a.evidence) - Number(!b.evidence) ||
    Number(!a.fix) - Number(!b.fix)
  );
}

function findingsOf(container: WorkloadContainer, observed: Observed, settings: AuditSettings): Finding[] {
  const subject = inputOf(container, observed);
  // An injector's choices would be reported once for each workload, to people who did not make them.
  const foreign = container.injected || isMeshProxy(container.spec);

  const findings: Finding[] = [];
  for (const rule of RULES) {
    const hit = agreedMatch(rule, subject);
    if (!hit || (foreign && !hit.evidence && (hit.severity ?? rule.severity) !== 'critical')) continue;
    const finding = findingOf(rule, hit, subject, settings);
    if (!isCovered(rule, finding, findings)) findings.push(finding);
  }
  return findings.map((finding) =>
    finding.fix && isOpen(finding) && silencedFixedBy(finding.fix.probes, subject, findings)
      ? { ...finding, fix: null }
      : finding,
  );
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
