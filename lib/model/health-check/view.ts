import type { Finding } from '../api/audit';
import type { Access } from '../api/container';
import type { CheckEdit, CheckField, CheckType, HealthCheck } from './health-check';
import type { Location } from '../files/location';

/** Its texts are masked. It is about no probe, and nothing is observed of a VM. */
export interface CheckFinding extends Omit<Finding, 'fix'> {
  /** The address of the check or the group that it is about. */
  resource: string;
  location: Location;
  /** Its rule's. */
  advice: string;
  /** `settings` can be posted as it is. */
  fix: { settings: CheckEdit; label: string } | null;
}

export interface ListedCheckFinding extends CheckFinding {
  healthCheckId: string;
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

export type HealthCheckDetail = HealthCheckView & { access: Access };

export interface HealthCheckList {
  healthChecks: HealthCheckView[];
  /** Worst first. A finding about a check that several groups use is listed once. */
  findings: ListedCheckFinding[];
}
