import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { withEdits } from '@/fixtures/audits';
import { HTTP_PROBE } from '@/fixtures/manifests';
import { containerOf, DAY, httpStatus, looping, NOW, probeTest, REFUSED, TIMEOUT } from '@/fixtures/scenes';
import { pastOf } from '@/fixtures/triage';
import { NO_EVIDENCE, span } from '@/fixtures/tuning';
import { DEFAULT_POLICY } from '../../audit/ensure';
import { bulkEditOf } from '../../changes/batch/bulk-edits';
import { assess } from '../../triage/assess';
import { tune } from '../../tuning/tune';
import { Auditor } from './auditor';
import { loadConfig } from '../../config/config';

const config = await loadConfig(undefined, { XDG_CONFIG_HOME: '/nonexistent' });
const SIX_KILLS = looping(TIMEOUT, { since: 330 });
const [FAILING, KILLING] = SIX_KILLS.events;
const withKilling = (fields) => ({ ...SIX_KILLS, events: [FAILING, { ...KILLING, ...fields }] });
const recorded = (podUid, ...ages) => ages.map((age) => ({ podUid, at: NOW - age * 1000 }));

function auditorWith(context, evidence = NO_EVIDENCE) {
  const tuningOf = ({ container, assessment }) => tune(container, evidence, assessment?.verdict ?? null);
  return new Auditor(config, { contextOf: () => context, evidenceOf: () => evidence }, { tuningOf });
}

it.each([
  ['events', [SIX_KILLS], [], '6 times'],
  ['the events of each pod', [SIX_KILLS, SIX_KILLS], [], '12 times'],
  ['events and history that agree', [SIX_KILLS], recorded('uid-web-0', 10, 65, 120), '6 times'],
  ['history, where events were held back', [withKilling({ count: 2 })], recorded('uid-web-0', 65, 120, 175), '4 times'],
  ['the history of no pod that is gone', [withKilling({ count: 2 })], recorded('uid-gone', 65, 120, 175), '2 times'],
  ['an event that began over a day ago', [withKilling({ first: 2 * DAY })], [], 'once'],
])('counts liveness kills from %s', (_, pods, kills, times) => {
  const container = containerOf({ app: { livenessProbe: { ...HTTP_PROBE, failureThreshold: 1 } }, pods });
  const past = { ...pastOf({}), livenessKills: () => kills };
  const findings = auditorWith({ now: NOW, past }).findingsOf({
    container,
    assessment: null,
  });
  expect(findings.find(({ rule }) => rule === 'one-failure-kills').evidence).toBe(
    `The liveness probe killed the container at least ${times} in the last day, most recently 10 s ago.`,
  );
});

describe('while a container has a verdict', () => {
  const HASTY = { ...HTTP_PROBE, periodSeconds: 3 };

  function troubled(pod, livenessProbe = HASTY, tests = []) {
    const container = containerOf({ app: { livenessProbe }, pods: [pod] });
    const context = { now: NOW, tests };
    const known = { container, assessment: assess(container, context) };
    const auditor = auditorWith(context);
    const clearedBy = (fields) =>
      auditor.shift(known, { liveness: { ...livenessProbe, ...fields } }).cleared.map(({ rule }) => rule);
    return { container, verdict: known.assessment.verdict, findings: auditor.findingsOf(known), clearedBy };
  }

  it.each([
    ['tight-timeout', looping(TIMEOUT), HASTY, [probeTest(200, 4.4)]],
    [
      'exec-timeout',
      looping('command timed out: "check" timed out after 1s'),
      { exec: { command: ['check'] }, periodSeconds: 2 },
    ],
    [
      'keeps-failing',
      looping(TIMEOUT, { lived: 10 }),
      { ...HASTY, timeoutSeconds: 2, failureThreshold: 2 },
      [probeTest(200, 2.1)],
    ],
    ['killed-while-starting', looping(REFUSED, { lived: 10 }), HASTY],
  ])('%s comes first with its remedy, and no other fix is offered', (rule, ...scene) => {
    const { verdict, findings } = troubled(...scene);
    const [first, ...rest] = findings;
    const { probes, label } = verdict.remedy;
    expect(first).toMatchObject({ rule, severity: 'critical', fix: { probes, label } });
    expect(rest).toContainEqual(expect.objectContaining({ rule: 'short-stall-kills' }));
    for (const { severity, fix } of rest) expect(fix).toEqual(severity === 'critical' ? first.fix : null);
  });

  it.each([
    ['hang', looping(TIMEOUT), [probeTest('silent', 20)]],
    ['auth-required', looping(httpStatus(401), { lived: 10 }), []],
    ['wrong-path', looping(httpStatus(404), { lived: 10 }), []],
  ])('of %s, which has no safe remedy, nothing is offered, praised or copied', (cause, pod, tests) => {
    const { container, verdict, findings, clearedBy } = troubled(pod, HASTY, tests);
    expect(verdict.cause).toBe(cause);
    expect(findings.filter(({ fix, evidence }) => fix ?? evidence)).toMatchObject([
      { rule: 'keeps-failing', fix: null },
    ]);
    expect(clearedBy({ timeoutSeconds: 10 })).toEqual([]);
    expect(bulkEditOf({ type: 'ensure' }, DEFAULT_POLICY).editsFor(container, findings, null).skipped).toMatch(
      /verdict/,
    );
  });

  it('the editor says that a finding is cleared only by the remedy', () => {
    const { clearedBy } = troubled(looping(TIMEOUT), HASTY, [probeTest(200, 4.4)]);
    expect(clearedBy({ timeoutSeconds: 2 })).toEqual([]);
    expect(clearedBy({ failureThreshold: 8 })).toEqual([]);
    expect(clearedBy({ timeoutSeconds: 9 })).toContain('tight-timeout');
  });
});

describe('a measured container', () => {
  const answering = (seconds, more = {}) => ({
    ...NO_EVIDENCE,
    watchedSeconds: 14 * DAY,
    latency: [span([[seconds, 300]])],
    ...more,
  });
  const serviceWith = (timing, app = {}) =>
    containerOf({ app: { livenessProbe: { ...HTTP_PROBE, ...timing }, ...app }, pods: [{}] });
  const findingsOf = (container, evidence) =>
    auditorWith({ now: NOW }, evidence).findingsOf({ container, assessment: null });
  const stalls = [{ at: NOW, atLeast: 14, atMost: 20, mode: 'hang', passesWithTimeout: null }];
  const starts = [{ at: NOW, atLeast: 16, atMost: 18, mode: 'refusal', isDirect: true }];

  it.each([
    ['tight-timeout', { timeoutSeconds: 3 }, answering(2.8)],
    ['tight-timeout', {}, answering(0.904)],
    ['short-stall-kills', {}, answering(0.005, { stalls })],
    ['one-failure-kills', { failureThreshold: 1 }, answering(0.005, { stalls })],
    ['killed-while-starting', {}, answering(0.005, { starts })],
    ['lax-probe', { periodSeconds: 60, failureThreshold: 10, initialDelaySeconds: 120 }, answering(0.005)],
  ])("with %s gets that one warning, and Tune's recommendation as its fix (%j)", (rule, timing, evidence) => {
    const container = serviceWith(timing);
    const { probes, label } = tune(container, evidence, null).recommended;
    expect(findingsOf(container, evidence).filter(({ severity }) => severity !== 'info')).toMatchObject([
      { rule, severity: 'warning', evidence: expect.any(String), fix: { probes, label } },
    ]);
  });

  it('loses the guesses that its evidence rules out', () => {
    const container = serviceWith({ periodSeconds: 3 });
    const rulesOf = (evidence) => findingsOf(container, evidence).map(({ rule }) => rule);
    const cleared = rulesOf(NO_EVIDENCE).filter((rule) => !rulesOf(answering(0.005)).includes(rule));
    expect(cleared).toEqual(['short-stall-kills', 'tight-timeout']);
    expect(rulesOf(answering(0.005, { watchedSeconds: 3600 }))).toContain('short-stall-kills');
  });

  it('is left out of a batch of recommendations, where its finding is silenced', () => {
    const [container, evidence] = [serviceWith({}), answering(0.904)];
    const findings = findingsOf(container, evidence).map((finding) => ({ ...finding, silenced: 'On purpose.' }));
    const { editsFor } = bulkEditOf({ type: 'tune' }, DEFAULT_POLICY);
    expect(editsFor(container, findings, tune(container, evidence, null)).skipped).toMatch(/tight-timeout.*silenced/);
  });

  it('is judged by the same evidence in the editor', () => {
    const shift = (from, to) => {
      const known = { container: serviceWith({ timeoutSeconds: from }), assessment: null };
      const diff = auditorWith({ now: NOW }, answering(2.8)).shift(known, {
        liveness: { ...HTTP_PROBE, timeoutSeconds: to },
      });
      return [diff.added, diff.cleared].map((findings) => findings.map(({ rule }) => rule));
    };
    expect(shift(3, 2)).toEqual([[], []]);
    expect(shift(3, 6)).toEqual([[], ['tight-timeout']]);
    expect(shift(6, 2)).toEqual([['tight-timeout'], []]);
  });

  it("gets no fix that Tune would object to, and no warning from Tune's", () => {
    const seconds = fc.constantFrom(1, 2, 3, 10, 30, 60);
    const timing = fc.record({
      periodSeconds: seconds,
      timeoutSeconds: seconds,
      failureThreshold: fc.constantFrom(1, 2, 3, 10),
      initialDelaySeconds: fc.constantFrom(0, 40),
    });
    const evidence = fc.record({
      watchedSeconds: fc.constantFrom(0, DAY),
      latency: fc.subarray([span([[0.005, 300]]), span([[2.8, 300]])]),
      stalls: fc.subarray(stalls),
      looseFailures: fc.constant([]),
      starts: fc.subarray(starts),
      timeouts: fc.constant([]),
    });
    const warningsOf = (findings) => findings.flatMap(({ rule, severity }) => (severity === 'info' ? [] : rule));
    const property = fc.property(timing, timing, evidence, (liveness, readiness, seen) => {
      const container = serviceWith(liveness, { readinessProbe: { ...HTTP_PROBE, ...readiness } });
      const { recommended } = tune(container, seen, null);
      const findings = findingsOf(container, seen);
      for (const { fix } of findings.filter((finding) => finding.fix)) {
        if (recommended) expect(fix.probes).toEqual(recommended.probes);
        else expect(tune(withEdits(container, fix.probes), seen, null).recommended).toBeNull();
      }
      if (!recommended) return;
      expect(findings.some(({ fix }) => fix)).toBe(true);
      const after = findingsOf(withEdits(container, recommended.probes), seen);
      expect(warningsOf(findings)).toEqual(expect.arrayContaining(warningsOf(after)));
    });
    fc.assert(property, { seed: 16, numRuns: 200 });
  });
});
