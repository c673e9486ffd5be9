import { sumOf } from '../model/text/format';
import { formatLocation } from '../model/files/location';
import { groupBy, type Some } from '../model/collections/some';
import { fails, fullMessage, type AuditReport, type ReportedFinding, type ReportSubject } from './report';

type Attributes = Record<string, string | number | undefined>;

interface TestCase {
  suite: string;
  attributes: Attributes;
  outcome: { tag: 'failure' | 'error' | 'skipped' | 'system-out'; attributes?: Attributes; text?: string } | null;
}

/** XML has no way to write most control characters, even as a reference. */
function escape(text: string): string {
  return text
    .replace(/[\p{Cc}\p{Cs}\p{Bidi_Control}\ufffe\uffff]/gu, ' ')
    .replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function element(tag: string, attributes: Attributes = {}, content = ''): string {
  const written = Object.entries(attributes).flatMap(([name, value]) =>
    value === undefined ? [] : ` ${name}="${escape(String(value))}"`,
  );
  return `<${tag}${written.join('')}${content ? `>${content}</${tag}>` : '/>'}`;
}

function ofFinding(finding: ReportedFinding, failOn: AuditReport['failOn']): TestCase {
  const { subject, rule, probe, severity, location, silenced, message } = finding;
  const text = `${location ? `${formatLocation(location)}: ` : ''}${severity}: ${fullMessage(finding)}`;
  const outcome = (): TestCase['outcome'] => {
    if (silenced !== null) return { tag: 'skipped', attributes: { message: `Silenced: ${silenced}` } };
    return fails(finding, failOn)
      ? { tag: 'failure', attributes: { type: severity, message }, text }
      : { tag: 'system-out', text };
  };
  const name = probe ? `${rule} (${probe})` : rule;
  const place = location?.template ? { file: location.template } : { file: location?.file, line: location?.line };
  return { suite: subject.group, attributes: { classname: subject.name, name, ...place }, outcome: outcome() };
}

function ofCleanSubject({ group, name }: ReportSubject): TestCase {
  return { suite: group, attributes: { classname: name, name: 'no findings' }, outcome: null };
}

function totals(cases: TestCase[]): Attributes {
  const count = (tag: string): number => sumOf(cases.map(({ outcome }) => Number(outcome?.tag === tag)));
  return { tests: cases.length, failures: count('failure'), errors: count('error'), skipped: count('skipped') };
}

function suiteOf(cases: Some<TestCase>): string {
  const lines = cases.map(({ attributes, outcome }) => {
    const content = outcome ? element(outcome.tag, outcome.attributes, escape(outcome.text ?? '')) : '';
    return `\n    ${element('testcase', attributes, content)}`;
  });
  return `\n  ${element('testsuite', { name: cases[0].suite, ...totals(cases) }, `${lines.join('')}\n  `)}`;
}

/** One test for each finding, which fails if the finding fails the run, and one for each subject that has none. */
export function toJunit({ subjects, findings, problems, failOn }: AuditReport): string {
  const found = new Set(findings.flatMap(({ subject, containerIds }) => containerIds ?? subject.id));
  const cases = [
    ...findings.map((finding) => ofFinding(finding, failOn)),
    ...subjects.filter(({ id }) => !found.has(id)).map(ofCleanSubject),
    ...problems.map(({ message, file, line }): TestCase => ({
      suite: 'not read',
      attributes: { classname: file ?? 'source', name: line ? `line ${line}` : 'read', file, line },
      outcome: { tag: 'error', attributes: { message } },
    })),
  ];
  const suites = groupBy(cases, ({ suite }) => suite).map(suiteOf);
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element('testsuites', { name: 'Probedeck', ...totals(cases) }, `${suites.join('')}\n`)}\n`;
}
