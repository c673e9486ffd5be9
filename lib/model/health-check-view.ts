import type { Finding } from './audit';
import type { CheckEdit, CheckField, CheckType, HealthCheck } from './health-check';
import type { Location } from './location';

/** Its texts are masked. */
export interface CheckFinding extends Pick<Finding, 'rule' | 'severity' | 'message' | 'silenced'> {
  /** The address of the check or the group that it is about. */
  resource: string;
  location: Location;
  /** `settings` can be posted as it is. */
  fix: { settings: CheckEdit; label: string } | null;
}

/**
 * A health check as the routes and reports give it, masked. Each field that it has is also at the top, with its default
 * filled in, and an expression as written.
 */
export type HealthCheckView = HealthCheck &
  Partial<Record<CheckField, number | string>> & {
    id: string;
    revision: string;
    type: CheckType | null;
    findings: CheckFinding[];
  };
