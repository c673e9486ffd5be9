import { isAtLeast, SEVERITIES, type Finding, type Severity } from './audit';
import { countOf, formatCount, listOf } from '../text/format';
import type { Location } from '../files/location';
import type { ProbeType } from '../probe/probe';

export const GROUPINGS = ['rule', 'workload'] as const;
export type Grouping = (typeof GROUPINGS)[number];

export type SeverityCounts = Record<Severity, number>;

export interface ListedFinding extends Finding {
  containerId: string;
  namespace: string;
  workload: { kind: string; name: string };
  container: string;
  /** Null in a cluster. */
  location: Location | null;
  /** Why its container cannot be changed from here. */
  locked: string | null;
}

export interface FindingPage {
  findings: ListedFinding[];
  total: number;
}

/** The findings of one rule, or of one workload. */
export interface FindingGroup {
  /** The value of `rule` or `workload` that lists them. */
  key: string;
  title: string;
  /** The rule's description, or where the workload is. */
  about: string;
  /** What to do about a rule's findings. */
  advice: string | null;
  counts: SeverityCounts;
  /** How many have a fix that can be applied from here. */
  fixable: number;
  /** How many have observed evidence. */
  observed: number;
}

export interface FixableRule {
  id: string;
  title: string;
  /** How many of the selected containers it has a fix for. */
  containers: number;
}

export interface NamespaceCoverage {
  namespace: string;
  containers: number;
  /** How many of them have each probe. */
  probes: Record<ProbeType, number>;
  counts: SeverityCounts;
}

export interface AuditOverview {
  synced: boolean;
  /** These three follow `namespace` and `q` alone. Silenced findings are in `silenced`, and not in `counts`. */
  coverage: NamespaceCoverage[];
  counts: SeverityCounts;
  silenced: number;
  by: Grouping;
  groups: FindingGroup[];
  /** Of groups. */
  total: number;
}

export function countSeverities(findings: readonly Pick<Finding, 'severity'>[]): SeverityCounts {
  const counts = { critical: 0, warning: 0, info: 0 };
  for (const { severity } of findings) counts[severity]++;
  return counts;
}

/** Of the findings that are less severe than `minSeverity`. */
export function countsBelow(counts: SeverityCounts, minSeverity: Severity): SeverityCounts {
  const below = countSeverities([]);
  for (const severity of SEVERITIES) if (!isAtLeast(severity, minSeverity)) below[severity] = counts[severity];
  return below;
}

export function isOpen({ silenced }: Pick<Finding, 'silenced'>): boolean {
  return silenced === null;
}

export function describeSeverityCount(severity: Severity, count: number): string {
  return severity === 'warning' ? countOf(count, severity) : `${formatCount(count)} ${severity}`;
}

/** "2 critical and 5 warnings" */
export function describeCounts(counts: SeverityCounts): string {
  const present = SEVERITIES.filter((severity) => counts[severity] > 0);
  return listOf(present.map((severity) => describeSeverityCount(severity, counts[severity]))) || 'no findings';
}

/** "3 containers and 1 health check" */
export function describeSubjects(containers: number, healthChecks: number): string {
  const [first, second] = [countOf(containers, 'container'), countOf(healthChecks, 'health check')];
  if (healthChecks === 0) return first;
  return containers === 0 ? second : `${first} and ${second}`;
}
