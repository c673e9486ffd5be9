import { isAtLeast, type Finding, type RuleInfo, type Severity } from '../model/api/audit';
import type { Location } from '../model/files/location';
import type { Gap } from '../model/api/status';
import { listSome } from '../model/text/format';

const MAX_ENVIRONMENTS = 3;

/** Something that was audited. */
export interface ReportSubject {
  id: string;
  /** What it is listed under, such as its namespace. */
  group: string;
  /** Within its group: "Deployment/web/app". */
  name: string;
}

export interface ReportedFinding extends Omit<Finding, 'fix'> {
  subject: ReportSubject;
  location: Location | null;
  /** All that a rendered finding holds for, and their subjects. */
  environments?: string[];
  containerIds?: string[];
}

/** One run of the audit, for any format to print. */
export interface AuditReport {
  version: string;
  rules: readonly RuleInfo[];
  subjects: ReportSubject[];
  /** Worst first, and the silenced ones last. */
  findings: ReportedFinding[];
  /** What could not be read, and so was not audited. */
  problems: Gap[];
  /** Null where no finding fails the run. */
  failOn: Severity | null;
}

export function fails({ severity, silenced }: ReportedFinding, failOn: AuditReport['failOn']): boolean {
  return silenced === null && failOn !== null && isAtLeast(severity, failOn);
}

export function fullName({ group, name }: ReportSubject): string {
  return `${group}/${name}`;
}

export function fullMessage({ message, evidence, environments }: ReportedFinding): string {
  const rendered = environments && `Rendered for ${listSome(environments, MAX_ENVIRONMENTS)}.`;
  return [message, evidence, rendered].filter(Boolean).join(' ');
}
