import { posix } from 'node:path';
import packageJson from '../package.json';
import { ALL_RULES } from '@/lib/audit/registry';
import { DEFAULT_MIN_SEVERITY, isAtLeast, SEVERITIES, type Finding, type Severity } from '@/lib/model/api/audit';
import {
  countSeverities,
  describeCounts,
  describeSubjects,
  isOpen,
  type ListedFinding,
} from '@/lib/model/api/audit-report';
import type { Container } from '@/lib/model/api/container';
import { ProbedeckError } from '@/lib/model/api/errors';
import { formatLocation, type Location } from '@/lib/model/files/location';
import type { ListedCheckFinding } from '@/lib/model/health-check/view';
import { WHOLE_VIEW } from '@/lib/model/api/people';
import type { Gap } from '@/lib/model/api/status';
import { countOf } from '@/lib/model/text/format';
import { IN_BASELINE, knownFindings, type Baseline } from '@/lib/reports/baseline';
import { mergeEnvironments, type MergedFinding } from '@/lib/reports/environments';
import { toJunit } from '@/lib/reports/junit';
import { fails, fullMessage, fullName, type AuditReport, type ReportSubject } from '@/lib/reports/report';
import { toSarif } from '@/lib/reports/sarif';
import type { Engine } from '@/lib/engine/engine';
import { NothingRead } from '@/lib/sources/nothing-read';
import { EXIT_STATUS } from './exit-status';
import type { MetricsFlags } from './metrics-flags';
import { readBaseline } from './read-baseline';
import { historyIn, MAX_LOGS, readOnce } from './read-once';
import type { SourceFlags } from './source-flags';
import { printError, printJson, printTable, printLine } from './terminal';

const EVERYTHING = { offset: 0, limit: Infinity };

export interface AuditFlags extends SourceFlags, MetricsFlags {
  output: 'table' | 'json' | 'sarif' | 'junit';
  failOn: Severity | 'none';
  minSeverity?: Severity;
  dataDir?: string;
  skipUnreadable?: boolean;
  baseline?: string;
}

type CheckList = ReturnType<Engine['healthChecks']['list']>;

interface AuditResults {
  containers: Container[];
  healthChecks: CheckList['healthChecks'];
  onContainers: MergedFinding[];
  onChecks: CheckList['findings'];
}

function subjectOf({
  containerId,
  namespace,
  workload,
  container,
}: Pick<ListedFinding, 'containerId' | 'namespace' | 'workload' | 'container'>): ReportSubject {
  return { id: containerId, group: namespace, name: `${workload.kind}/${workload.name}/${container}` };
}

function checkSubjectOf(id: string, name: string, { file }: Location): ReportSubject {
  return { id, group: posix.dirname(file), name };
}

function worstFirst(a: Omit<Finding, 'fix'>, b: Omit<Finding, 'fix'>): number {
  return Number(isOpen(b)) - Number(isOpen(a)) || SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}

/** A finding that fails the run is never left out. */
function fromSeverity(report: AuditReport, least: Severity = 'info'): AuditReport {
  const findings = report.findings.filter((each) => isAtLeast(each.severity, least) || fails(each, report.failOn));
  return { ...report, findings };
}

function printFindings(report: AuditReport, audited: string, least = DEFAULT_MIN_SEVERITY): void {
  const { findings, problems } = report;
  const open = findings.filter(isOpen);
  const shown = fromSeverity(report, least).findings.filter(isOpen);
  const located = shown.some(({ location }) => location);
  const rows = shown.map((finding) => [
    finding.severity,
    finding.rule,
    fullName(finding.subject),
    ...(located ? [finding.location ? formatLocation(finding.location) : ''] : []),
    fullMessage(finding),
  ]);
  if (rows.length > 0) {
    printTable(['SEVERITY', 'RULE', 'SUBJECT', ...(located ? ['LOCATION'] : []), 'FINDING'], rows);
    printLine('');
  }
  const known = findings.filter((each) => each.silenced === IN_BASELINE).length;
  const silenced = findings.length - open.length - known;
  const counts = describeCounts(countSeverities(open));
  printLine(`${audited} audited: ${counts}.${silenced > 0 ? ` ${silenced} silenced.` : ''}`);
  if (shown.length < open.length)
    printLine(
      `Not shown: ${countOf(open.length - shown.length, 'less severe finding')}. Use --min-severity info to list all.`,
    );
  if (known > 0) printLine(`Not counted: ${countOf(known, 'finding')} in the baseline.`);
  if (problems.length > 0) printLine('Not audited:');
  for (const { message } of problems) printLine(`  ${message}`);
}

/** A CI check must not pass if some of its input could not be read. */
function exitStatusOf({ findings, problems, failOn }: AuditReport, { skipUnreadable }: AuditFlags): number {
  if (problems.length > 0 && !skipUnreadable) return EXIT_STATUS.error;
  return findings.some((finding) => fails(finding, failOn)) ? EXIT_STATUS.findings : EXIT_STATUS.ok;
}

function collectResults(engine: Engine, baseline?: Baseline): AuditResults {
  const { containers } = engine.containers.list(WHOLE_VIEW, { ...EVERYTHING, sort: 'namespace' });
  const { healthChecks, findings: onChecks } = engine.healthChecks.list(WHOLE_VIEW);
  const inEachEnvironment = [false, true].flatMap(
    (silenced) => engine.audit.findings(WHOLE_VIEW, { ...EVERYTHING, silenced }).findings,
  );
  const known = baseline && knownFindings([...inEachEnvironment, ...onChecks], containers, baseline);
  const silence = <Each extends ListedFinding | ListedCheckFinding>(each: Each): Each =>
    known?.has(each) ? { ...each, silenced: IN_BASELINE } : each;
  return {
    containers: containers.filter(({ role }) => role !== 'init'),
    healthChecks,
    onContainers: mergeEnvironments(inEachEnvironment.map(silence)),
    onChecks: onChecks.map(silence),
  };
}

function print(
  { containers, healthChecks, onContainers, onChecks }: AuditResults,
  problems: Gap[],
  flags: AuditFlags,
): void {
  const report: AuditReport = {
    version: packageJson.version,
    rules: ALL_RULES,
    subjects: [
      ...containers.map(({ id, name, ...rest }) => subjectOf({ ...rest, containerId: id, container: name })),
      ...healthChecks.map(({ id, name, location }) => checkSubjectOf(id, name, location)),
    ],
    findings: [
      ...onContainers.map((finding) => ({ ...finding, subject: subjectOf(finding) })),
      ...onChecks.map((each) => ({
        ...each,
        subject: checkSubjectOf(each.healthCheckId, each.resource, each.location),
      })),
    ].sort(worstFirst),
    problems,
    failOn: flags.failOn === 'none' ? null : flags.failOn,
  };
  // Set before printing, because a closed pipe ends the process.
  process.exitCode = exitStatusOf(report, flags);
  // In a terminal, the table shows them already.
  if (flags.output !== 'table' || !process.stdout.isTTY) for (const { message } of problems) printError(message);
  const listed = [...onContainers, ...onChecks.map((each) => ({ ...each, containerId: null }))].sort(worstFirst);
  if (flags.output === 'json')
    printJson({
      containers,
      healthChecks,
      findings: listed.filter(isOpen),
      silenced: listed.filter((each) => !isOpen(each)),
      problems,
    });
  else if (flags.output === 'sarif') printJson(toSarif(fromSeverity(report, flags.minSeverity)));
  else if (flags.output === 'junit') process.stdout.write(toJunit(fromSeverity(report, flags.minSeverity)));
  else printFindings(report, describeSubjects(containers.length, healthChecks.length), flags.minSeverity);
}

export async function audit(flags: AuditFlags): Promise<void> {
  if (flags.exclude && !flags.filename)
    throw new ProbedeckError(
      'bad-request',
      '--exclude needs -f, because it applies only to files. For a cluster, use -n.',
    );
  const baseline = flags.baseline === undefined ? undefined : await readBaseline(flags.baseline);
  // Only on request, so that a check in CI does not depend on the machine that runs it.
  const database = flags.dataDir ? historyIn(flags.dataDir) : null;
  try {
    await readOnce({ ...flags, database }, async (engine, unread) => {
      await engine.collectEvidence(MAX_LOGS);
      const message = engine.status(WHOLE_VIEW).metrics?.problem;
      print(collectResults(engine, baseline), message ? [...unread, { code: 'unreadable', message }] : unread, flags);
    });
  } catch (error) {
    if (!(error instanceof NothingRead)) throw error;
    const nothing = { containers: [], healthChecks: [], onContainers: [], onChecks: [] };
    // Nothing was audited, so --skip-unreadable must not turn this into a pass.
    print(nothing, error.gaps, { ...flags, skipUnreadable: false });
  }
}
