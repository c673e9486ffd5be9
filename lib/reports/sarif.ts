import type { RuleInfo, Severity } from '../model/api/audit';
import type { JsonObject } from '../model/collections/json';
import { STANDARD_INPUT_NAME } from '../model/files/location';
import type { Gap } from '../model/api/status';
import { fullMessage, fullName, type AuditReport, type ReportedFinding } from './report';

const LEVELS: Record<Severity, string> = { critical: 'error', warning: 'warning', info: 'note' };

/** SARIF reads braces as placeholders, and square brackets before a parenthesis as a link. */
function message(text: string): { text: string } {
  return { text: text.replace(/[{}]/g, '$&$&').replaceAll('](', '\\](') };
}

function uriOf(file: string): string {
  const [, drive = '', rest = file] = /^([a-z]:)(\/.*)$/is.exec(file) ?? [];
  const path = rest
    .split('/')
    .map((part) => encodeURIComponent(part))
    .join('/');
  return rest.startsWith('/') ? `file://${drive && `/${drive}`}${path}` : path;
}

function physical(file: string, line: number | undefined): JsonObject {
  return {
    physicalLocation: { artifactLocation: { uri: uriOf(file) }, region: line ? { startLine: line } : undefined },
  };
}

/** GitHub refuses a whole run for one result with no file, so an object that has none is its own path. */
function placeOf({ location, subject }: ReportedFinding): JsonObject {
  if (location?.template) return physical(location.template, 1);
  if (location && location.file !== STANDARD_INPUT_NAME) return physical(location.file, location.line);
  return physical(fullName(subject), 1);
}

function toRule({ id, title, description, advice, severity }: RuleInfo): JsonObject {
  return {
    id,
    shortDescription: message(title),
    fullDescription: message(description),
    help: message(advice),
    defaultConfiguration: { level: LEVELS[severity] },
  };
}

function toResult(finding: ReportedFinding, rules: AuditReport['rules']): JsonObject {
  const { rule, severity, probe, subject, location } = finding;
  return {
    ruleId: rule,
    ruleIndex: rules.findIndex(({ id }) => id === rule),
    level: LEVELS[severity],
    message: message(`${subject.name}: ${fullMessage(finding)}`),
    locations: [
      {
        ...placeOf(finding),
        logicalLocations: [{ fullyQualifiedName: fullName(subject), kind: 'resource' }],
      },
    ],
    // So that a finding stays the same one when lines move, or its numbers change.
    partialFingerprints: {
      'probedeck/v1': [fullName(subject), rule, probe, location?.environment].filter(Boolean).join(' '),
    },
  };
}

function toNotification({ message: text, file, line }: Gap): JsonObject {
  const locations = file && file !== STANDARD_INPUT_NAME ? [physical(file, line)] : undefined;
  return { level: 'error', message: message(text), locations };
}

export function toSarif({ version, rules, findings, problems }: AuditReport): JsonObject {
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Probedeck', version, rules: rules.map(toRule) } },
        invocations: [
          { executionSuccessful: problems.length === 0, toolExecutionNotifications: problems.map(toNotification) },
        ],
        // GitHub ignores `suppressions`, and would open an alert for each silenced finding.
        results: findings.filter(({ silenced }) => silenced === null).map((finding) => toResult(finding, rules)),
      },
    ],
  };
}
