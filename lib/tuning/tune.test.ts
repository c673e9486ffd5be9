import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { withEdits } from '@/fixtures/audits';
import { HTTP_PROBE } from '@/fixtures/manifests';
import { containerOf, DAY, httpStatus, looping, NOW, TIMEOUT } from '@/fixtures/scenes';
import { NO_EVIDENCE, span } from '@/fixtures/tuning';
import { timingOf } from '../model/probe/probe';
import { replay, startGateOf } from '../model/probe/replay';
import { startBudget } from '../model/probe/timing';
import { assess } from '../triage/assess';
import { tune } from './tune';

const probe = (timing = {}) => ({ ...HTTP_PROBE, ...timing });
const serviceWith = (app, more = {}) => containerOf({ app, pods: [{}], ...more });
const seen = (more = {}) => ({ ...NO_EVIDENCE, watchedSeconds: 14 * DAY, latency: [span([[0.005, 300]])], ...more });
const tuned = (app, evidence, more) => tune(serviceWith(app, more), evidence, null);
const stall = (atLeast, atMost, more = {}) => ({
  at: NOW,
  atLeast,
  atMost,
  mode: 'hang',
  passesWithTimeout: null,
  ...more,
});
const start = (atLeast, atMost) => ({ at: NOW, atLeast, atMost, mode: 'refusal', isDirect: true });
const TEN_MINUTES = probe({ periodSeconds: 60, timeoutSeconds: 30, failureThreshold: 10 });

describe('responses', () => {
  it.each([
    [2.8, 3, 'tight', 6],
    [0.904, 1, 'tight', 2],
    [0.005, 1, 'fine', undefined],
    [1.4, 3, 'fine', undefined],
  ])('of %s s against a timeout of %s s are %s', (seconds, timeoutSeconds, risk, recommended) => {
    const tuning = tuned({ livenessProbe: probe({ timeoutSeconds }) }, seen({ latency: [span([[seconds, 50]])] }));
    expect(tuning).toMatchObject({ risk, headroom: { response: { seen: seconds, limit: timeoutSeconds } } });
    expect(tuning.recommended?.probes.liveness.timeoutSeconds).toBe(recommended);
  });

  it('are unknown while they are few, with the way to get more', () => {
    const tuning = tuned({}, seen({ latency: [span([[0.005, 19]])] }));
    expect(tuning).toMatchObject({ risk: 'unknown', recommended: null, nextStep: expect.stringContaining('Measure') });
  });

  it('count for every probe that makes the same call, and for no other', () => {
    const app = { startupProbe: probe(), readinessProbe: { httpGet: { path: '/ready', port: 8080 } } };
    expect(tuned(app, seen({ latency: [span([[0.9, 50]])] })).recommended.probes).toEqual({
      startup: { timeoutSeconds: 2 },
      liveness: { timeoutSeconds: 2 },
    });
  });

  it("from a few tests are not lost among the kubelet's many", () => {
    const latency = [span([[0.005, 100_000]]), span([[2.2, 20]], { origin: 'test' })];
    expect(tuned({}, seen({ latency })).recommended.probes).toEqual({ liveness: { timeoutSeconds: 5 } });
  });

  it('that time out are tight with no metrics, unless the timeout has been raised since', () => {
    const timeouts = Array(4).fill({ at: NOW, probe: 'liveness', timeoutSeconds: 1 });
    const evidence = seen({ latency: [], timeouts });
    expect(tuned({}, evidence).recommended.probes).toEqual({ liveness: { timeoutSeconds: 3 } });
    expect(tuned({ livenessProbe: probe({ timeoutSeconds: 3 }) }, evidence).risk).toBe('unknown');
  });
});

describe('stalls', () => {
  it('that came one failure short of a kill are tight', () => {
    const { risk, recommended } = tuned({}, seen({ stalls: [stall(11, 31)] }));
    expect([risk, recommended.probes]).toEqual(['tight', { liveness: { failureThreshold: 6 } }]);
    expect(recommended.effect).toBe(
      'No kill was seen in 14 d, and there would have been none. A real hang is caught 30 s later.',
    );
  });

  it('that ended in kills say what the replay assumes', () => {
    expect(tuned({}, seen({ stalls: Array(7).fill(stall(21, null)) })).recommended.effect).toBe(
      '7 kills in 14 d would have been 0, if the app had recovered within 51 s. A real hang is caught 30 s later.',
    );
  });

  it('are not judged by one kill, which may have ended a real hang', () => {
    expect(tuned({}, seen({ stalls: [stall(21, null)] }))).toMatchObject({ risk: 'unknown', recommended: null });
  });
});

describe('starts', () => {
  it('that use most of the time get a startup probe', () => {
    expect(tuned({}, seen({ starts: [start(15, 17)] })).recommended.probes).toEqual({
      startup: { ...HTTP_PROBE, periodSeconds: 5, failureThreshold: 11 },
    });
  });

  it('that an initial delay hides are only an upper bound', () => {
    const { risk, headroom } = tuned({}, seen({ starts: [start(0, 19)] }));
    expect(risk).toBe('fine');
    expect(headroom.start.summary).toContain('took at most 19 s');
  });

  it("get no more time than the rollout's deadline leaves", () => {
    const app = { startupProbe: probe({ failureThreshold: 41 }) };
    const { recommended, nextStep } = tuned(app, seen({ starts: [start(340, 350)] }), {
      spec: { progressDeadlineSeconds: 600 },
    });
    expect(recommended.probes).toEqual({ startup: { failureThreshold: 60 } });
    expect(nextStep).toContain('progressDeadlineSeconds');
  });
});

describe('a probe that takes ten minutes to notice a hang', () => {
  it('is made stricter, even after real hangs, and leaves a start its time', () => {
    const evidence = seen({ starts: Array(5).fill(start(3, 5)), stalls: [stall(570, null), stall(570, null)] });
    const { risk, recommended } = tuned({ livenessProbe: TEN_MINUTES }, evidence);
    expect(risk).toBe('lax');
    expect(recommended).toMatchObject({
      caution: null,
      label:
        'Add a startup probe (GET /healthz on port 8080); liveness period 60 s → 5 s, timeout 30 s → 2 s, failure threshold 10 → 5',
      probes: { startup: { periodSeconds: 5, failureThreshold: 61 } },
    });
    expect(recommended.probes).toEqual({
      liveness: { periodSeconds: 5, timeoutSeconds: 2, failureThreshold: 5 },
      startup: { ...HTTP_PROBE, periodSeconds: 5, timeoutSeconds: 2, failureThreshold: 61 },
    });
  });

  it('asks first on less than a day of evidence, and is left alone on less than two minutes', () => {
    expect(tuned({ livenessProbe: TEN_MINUTES }, seen({ watchedSeconds: 600 })).recommended.caution).toContain(
      '10 min',
    );
    expect(tuned({ livenessProbe: TEN_MINUTES }, seen({ watchedSeconds: 100 }))).toMatchObject({
      risk: 'unknown',
      recommended: null,
    });
  });

  it('takes along a readiness probe that makes the same call, and waits for any other', () => {
    const withReadiness = (readinessProbe) => tuned({ livenessProbe: TEN_MINUTES, readinessProbe }, seen()).recommended;
    expect(withReadiness(TEN_MINUTES).probes.readiness).toEqual({
      periodSeconds: 5,
      timeoutSeconds: 2,
      failureThreshold: 4,
    });
    expect(withReadiness(TEN_MINUTES).label).toMatch(/; readiness period \d+ s → /);
    const { probes } = withReadiness({ httpGet: { path: '/ready', port: 8080 }, failureThreshold: 6 });
    expect([probes.readiness, probes.liveness.failureThreshold]).toEqual([undefined, 11]);
  });

  it('keeps its timeout where no response was timed', () => {
    const { liveness } = tuned({ livenessProbe: TEN_MINUTES }, seen({ latency: [] })).recommended.probes;
    expect(liveness).toEqual({ periodSeconds: 30, failureThreshold: 3 });
  });

  it('is left alone if failures were only counted, and may have come in a row', () => {
    const counted = (count) =>
      tuned(
        { livenessProbe: TEN_MINUTES },
        seen({ looseFailures: [{ at: NOW, count, atMost: 60 * Math.min(count, 10) }] }),
      );
    expect(counted(6)).toMatchObject({ risk: 'fine', recommended: null });
    expect(counted(3000)).toMatchObject({ risk: 'unknown', recommended: null });
  });

  it.each([
    ['none was timed', [], 570],
    ['only another call timed them', Array(9).fill({ ...start(0, 8), isDirect: false }), 570],
    ['few were timed', [start(3, 5)], 570],
    ['five were timed', Array(5).fill(start(3, 5)), 300],
  ])('leaves a start its time where %s', (_, starts, seconds) => {
    const { startup } = tuned({ livenessProbe: TEN_MINUTES }, seen({ starts })).recommended.probes;
    expect(startBudget(timingOf(startup))).toBe(seconds);
  });

  it('keeps a timeout that a short daily peak needs', () => {
    const latency = [
      span(
        [
          [0.02, 120_000],
          [4, 840],
        ],
        { from: NOW - 14 * DAY * 1000 },
      ),
    ];
    expect(tuned({ livenessProbe: TEN_MINUTES }, seen({ latency })).recommended.probes.liveness.timeoutSeconds).toBe(8);
  });
});

describe('a container with a verdict', () => {
  const judged = (pod) => {
    const container = containerOf({ pods: [pod] });
    const { verdict } = assess(container, { now: NOW });
    return { verdict, tuning: tune(container, seen({ latency: [span([[0.9, 50]])] }), verdict) };
  };

  it("is given Triage's remedy for a timeout", () => {
    const { verdict, tuning } = judged(looping(TIMEOUT));
    expect(tuning).toMatchObject({ risk: 'tight', inTriage: true, recommended: verdict.remedy });
  });

  it('is given no longer timeout for stalls that a generous probe absorbs, and more failures only if they came close', () => {
    const events = [{ message: `Liveness probe failed: ${TIMEOUT}`, count: 8, first: 3000, last: 100 }];
    const container = containerOf({ app: { livenessProbe: probe({ timeoutSeconds: 10 }) }, pods: [{ events }] });
    const { trouble, verdict } = assess(container, { now: NOW });
    expect([trouble, verdict.cause, verdict.remedy]).toEqual(['flapping', 'timeout', null]);
    const recommendedFor = (each) => tune(container, seen({ stalls: [each] }), verdict).recommended?.probes;
    expect(recommendedFor(stall(10, 30))).toBeUndefined();
    expect(recommendedFor(stall(20, 40))).toEqual({ liveness: { failureThreshold: 6 } });
  });

  it('is given none either where it is the readiness probe that flaps', () => {
    const events = [{ message: `Readiness probe failed: ${TIMEOUT}`, count: 8, first: 3000, last: 100 }];
    const app = { readinessProbe: probe({ timeoutSeconds: 10 }) };
    const { trouble, verdict } = assess(containerOf({ app, pods: [{ events, readyChanged: 90 }] }), { now: NOW });
    expect([trouble, verdict.cause, verdict.remedy]).toEqual(['flapping', 'timeout', null]);
  });

  it('is given nothing for a fault that timing cannot cure', () => {
    expect(judged(looping(httpStatus(500))).tuning).toMatchObject({ risk: 'unknown', recommended: null });
  });
});

describe('any recommendation', () => {
  const upTo = (max, min = 1) => fc.integer({ min, max });
  const anyProbe = fc
    .record({
      initialDelaySeconds: upTo(90, 0),
      periodSeconds: upTo(60),
      timeoutSeconds: upTo(30),
      failureThreshold: upTo(40),
    })
    .map(probe);
  const anyApp = fc.record(
    { livenessProbe: anyProbe, readinessProbe: anyProbe, startupProbe: anyProbe },
    { requiredKeys: ['livenessProbe'] },
  );
  const anyEpisode = fc
    .tuple(upTo(200, 0), fc.option(upTo(20)))
    .map(([atLeast, more]) => start(atLeast, more && atLeast + more));
  const anyEvidence = fc.record({
    watchedSeconds: upTo(2 * DAY, 0),
    latency: fc
      .array(
        fc.tuple(
          upTo(12_000).map((ms) => ms / 1000),
          upTo(200),
        ),
        { maxLength: 3 },
      )
      .map((groups) => [span(groups)]),
    looseFailures: fc.array(
      upTo(5).map((count) => ({ at: NOW, count, atMost: 15 * count })),
      { maxLength: 1 },
    ),
    starts: fc.array(anyEpisode, { maxLength: 6 }),
    stalls: fc.array(
      fc
        .tuple(anyEpisode, fc.constantFrom('hang', 'refusal'))
        .map(([each, mode]) => stall(each.atLeast, each.atMost, { mode })),
      { maxLength: 3 },
    ),
    timeouts: fc.array(
      upTo(6).map((timeoutSeconds) => ({ at: NOW, probe: 'liveness', timeoutSeconds })),
      { maxLength: 6 },
    ),
  });
  const forAll = (law) =>
    fc.assert(
      fc.property(anyApp, anyEvidence, (app, evidence) => {
        const container = serviceWith(app);
        const { recommended } = tune(container, evidence, null);
        fc.pre(recommended !== null);
        law(container, withEdits(container, recommended.probes), evidence);
      }),
      { seed: 16, numRuns: 300 },
    );

  it('yields no further one, once it is applied', () => {
    forAll((_, after, evidence) => expect(tune(after, evidence, null).recommended).toBeNull());
  });

  it('would have killed no more often than the settings that it replaces', () => {
    forAll(({ spec: { probes } }, after, evidence) => {
      const ended = { ...evidence, stalls: evidence.stalls.filter(({ atMost }) => atMost !== null) };
      const [present, next] = [probes, after.spec.probes].map((each) =>
        replay({ ...ended, watchedSeconds: DAY }, probes, each),
      );
      expect(next.kills.atLeast).toBeLessThanOrEqual(present.kills.atLeast);
    });
  });

  it('never cuts the time to start below five minutes', () => {
    const budgetOf = ({ spec: { probes } }) => startBudget(timingOf(probes[startGateOf(probes)]));
    forAll((before, after) => expect(budgetOf(after)).toBeGreaterThanOrEqual(Math.min(300, budgetOf(before))));
  });
});
