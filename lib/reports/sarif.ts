import type { RuleInfo, Severity } from '../model/audit';
import type { JsonObject } from '../model/json';
import type { Gap } from '../model/status';
import { fullMessage, fullName, type Report, type ReportedFinding } from './report';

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

function toRule({ id, title, description, advice, severity }: RuleInfo): JsonObject {
  return {
    id,
    shortDescription: message(title),
    fullDescription: message(description),
    help: message(advice),
    defaultConfiguration: { level: LEVELS[severity] },
  };
}

function toResult(finding: ReportedFinding, rules: Report['rules']): JsonObject {
  const { rule, severity, probe, subject, location, silenced } = finding;
  return {
    ruleId: rule,
    ruleIndex: rules.findIndex(({ id }) => id === rule),
    level: LEVELS[severity],
    message: message(`${subject.name}: ${fullMessage(finding)}`),
    locations: [
      {
        ...(location && physical(location.file, location.line)),
        logicalLocations: [{ fullyQualifiedName: fullName(subject), kind: 'resource' }],
      },
    ],
    // So that a finding stays the same one when lines move, or its numbers change.
    partialFingerprints: { 'probedeck/v1': [fullName(subject), rule, probe].join(' ').trim() },
    suppressions: silenced === null ? [] : [{ kind: 'inSource', justification: silenced }],
  };
}

function toNotification({ message: text, file, line }: Gap): JsonObject {
  return { level: 'error', message: message(text), locations: file ? [physical(file, line)] : undefined };
}

export function toSarif({ version, rules, findings, problems }: Report): JsonObject {
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Probedeck', version, rules: rules.map(toRule) } },
        invocations: [
          { executionSuccessful: problems.length === 0, toolExecutionNotifications: problems.map(toNotification) },
        ],
        results: findings.map((finding) => toResult(finding, rules)),
      },
    ],
  };
}
