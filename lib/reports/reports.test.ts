import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { toJunit } from './junit';
import { toSarif } from './sarif';

const RULE = { id: 'rule', title: 'Title', severity: 'warning', description: 'Why.', advice: 'How.' };
const SUBJECT = { id: 'a', group: 'shop', name: 'Deployment/web/app' };

function report(finding = {}, rest = {}) {
  const base = { rule: 'rule', severity: 'warning', probe: 'liveness', message: 'Bad.', evidence: null, fix: null };
  const findings = [{ ...base, silenced: null, subject: SUBJECT, location: { file: 'web.yaml', line: 7 }, ...finding }];
  return { version: '1', rules: [RULE], subjects: [SUBJECT], findings, problems: [], failOn: 'warning', ...rest };
}

describe('SARIF', () => {
  const resultOf = (finding) => toSarif(report(finding)).runs[0].results[0];

  it.each([
    ['k8s/my app#1.yaml', 'k8s/my%20app%231.yaml'],
    ['a:b.yaml', 'a%3Ab.yaml'],
    ['/srv/k8s/web.yaml', 'file:///srv/k8s/web.yaml'],
    ['C:/k8s/web.yaml', 'file:///C:/k8s/web.yaml'],
  ])('points to %s', (file, uri) => {
    expect(resultOf({ location: { file, line: 7 } }).locations[0].physicalLocation).toEqual({
      artifactLocation: { uri },
      region: { startLine: 7 },
    });
  });

  it('lets no text pass for a placeholder or a link', () => {
    expect(resultOf({ message: '{0} [a](b)' }).message.text).toBe('Deployment/web/app: {{0}} [a\\](b)');
  });

  it.each([
    ['in a cluster', null, 'shop/Deployment/web/app'],
    ['that was piped in', { file: 'standard input', line: 7 }, 'shop/Deployment/web/app'],
    ['from Helm', { file: 'standard input', line: 7, template: 'web/templates/a.yaml' }, 'web/templates/a.yaml'],
  ])('gives a physical location to an object %s', (_, location, uri) => {
    expect(resultOf({ location }).locations[0].physicalLocation).toEqual({
      artifactLocation: { uri },
      region: { startLine: 1 },
    });
  });

  it('leaves out a silenced finding', () => {
    expect(toSarif(report({ silenced: 'Known.' })).runs[0].results).toEqual([]);
  });

  it('marks a run that could not read everything', () => {
    const { invocations } = toSarif(report({}, { problems: [{ message: 'Cut.', file: 'a.yaml', line: 2 }] })).runs[0];
    expect(invocations).toMatchObject([
      { executionSuccessful: false, toolExecutionNotifications: [{ message: { text: 'Cut.' } }] },
    ]);
  });
});

describe('JUnit', () => {
  it.each([
    ['at the threshold', {}, {}, 'tests="1" failures="1" errors="0" skipped="0"'],
    ['below it', { severity: 'info' }, {}, 'tests="1" failures="0" errors="0" skipped="0"'],
    ['that is silenced', { silenced: 'Known.' }, {}, 'tests="1" failures="0" errors="0" skipped="1"'],
    ['beside a clean subject', {}, { subjects: [SUBJECT, { ...SUBJECT, id: 'b' }] }, 'tests="2" failures="1"'],
    ['beside a broken file', {}, { problems: [{ message: 'Cut.' }] }, 'tests="2" failures="1" errors="1"'],
  ])('counts a finding %s', (_, finding, rest, totals) => {
    expect(toJunit(report(finding, rest))).toContain(`<testsuites name="Probedeck" ${totals}`);
  });

  it('has the same markup whatever the text', () => {
    const markupOf = (text) => {
      const xml = toJunit(report({ message: text, subject: { id: 'a', group: text, name: text } }));
      return xml.replace(/&#\d+;/g, '').match(/[<>&"\p{Cc}\p{Cs}]/gu);
    };
    const unit = fc.constantFrom('<', '>', '&', '"', ']]>', '\0', '\x1b', '\n', '\ud800', 'a');
    fc.assert(
      fc.property(fc.string({ unit }), (text) => void expect(markupOf(text)).toEqual(markupOf('plain'))),
      { seed: 1, numRuns: 200 },
    );
  });
});
