import type { RuleInfo, Severity } from '../../model/audit';
import type { CheckEdit, CheckField, HealthCheck } from '../../model/health-check';
import type { Location } from '../../model/location';

export interface Fault {
  about: 'check' | 'group';
  /** The field or the place to point at, where the resource itself is too wide. */
  at?: CheckField | Location;
  message: string;
  severity?: Severity;
  fix?: CheckEdit;
}

export interface CheckRule extends RuleInfo {
  check(healthCheck: HealthCheck): Fault[];
}
