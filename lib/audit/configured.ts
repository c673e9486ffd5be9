import type { AuditSettings, Finding, Severity } from '../model/api/audit';

/** What the config file makes of a finding of this rule. */
export function asConfigured(
  rule: string,
  severity: Severity,
  { rules }: AuditSettings,
): Pick<Finding, 'severity' | 'silenced'> {
  const setting = rules[rule] ?? severity;
  return setting === 'off'
    ? { severity, silenced: 'Turned off in the config file.' }
    : { severity: setting, silenced: null };
}
