import type { RuleInfo, Severity } from '../../model/api/audit';
import type { CheckEdit, CheckField, HealthCheck } from '../../model/health-check/health-check';
import type { Location } from '../../model/files/location';

export interface CheckRuleMatch {
  about: 'check' | 'group';
  /** The field or the place to point at, where the resource itself is too wide. */
  at?: CheckField | Location;
  message: string;
  severity?: Severity;
  fix?: CheckEdit;
}

export interface CheckRule extends RuleInfo {
  check(healthCheck: HealthCheck): CheckRuleMatch[];
}
