import { describe, expect, it } from 'vitest';
import { storedChange } from '@/fixtures/changes';
import { HTTP_PROBE } from '@/fixtures/manifests';
import { containerOf, looping, NOW, REFUSED, TIMEOUT } from '@/fixtures/scenes';
import { templateDigest } from './template-digest';
import { outcomeOf, overallOutcome } from './outcome';

const RAISED = { ...HTTP_PROBE, timeoutSeconds: 5 };
const watchedFor = (seconds, counted = null) => ({ watch: { since: NOW - seconds * 1000, counted } });
const fresh = { created: 100 };

/** Unless told otherwise, two new pods have been well for just the quiet period. */
function outcome(scene, step, context) {
  const app = { livenessProbe: step?.after?.liveness ?? RAISED };
  const container = containerOf({ app, previous: { livenessProbe: HTTP_PROBE }, pods: [fresh, fresh], ...scene });
  const baseline = {
    failing: ['liveness'],
    addresses: true,
    template: templateDigest(container, null),
    ...step?.baseline,
  };
  const [stored] = storedChange({ ...watchedFor(60), ...step, baseline }).steps;
  return outcomeOf(stored, {
    containers: [container],
    contextOf: () => ({ now: NOW, ...context }),
    seesEvents: true,
    appliedAt: NOW - (step?.age ?? 0) * 1000,
  });
}

describe('outcomeOf', () => {
  it('calls it cured after the quiet period, with the evidence', () => {
    expect(outcome()).toMatchObject({
      state: 'cured',
      detail: expect.stringMatching(/2 pods .* 60 s, with no restart/),
    });
  });

  const failure = { message: `Liveness probe failed: ${TIMEOUT}`, first: 30 };
  it.each([
    ['the period has a second to go', 'watching', {}, watchedFor(59)],
    ['the watch has only begun', 'watching', {}, { watch: null }],
    ['a probe failed meanwhile', 'watching', { pods: [fresh, { ...fresh, events: [failure] }] }],
    ['a pod lost and regained readiness', 'watching', { pods: [fresh, { ...fresh, readyChanged: 30 }] }],
    ['an old pod remains', 'rolling-out', { pods: [fresh, fresh, { old: true }], spec: { replicas: 2 } }],
    ['a new pod is not ready', 'rolling-out', { pods: [fresh, { created: 2, ready: false }] }],
    ['every pod was replaced meanwhile', 'watching', { pods: [{ created: 3 }] }],
    ['a pod is missing', 'rolling-out', { spec: { replicas: 3 } }],
    ['the controller has not seen it', 'rolling-out', { status: { observedGeneration: 1 } }],
    ['the cache has not seen it', undefined, {}, { generation: 3 }],
    ['there is no pod to try it on', 'settled', { pods: [] }],
    ['the rollout is paused', 'stalled', { pods: [{ old: true }], spec: { paused: true } }],
    ['the target no longer has it', undefined, { app: { livenessProbe: { ...RAISED, periodSeconds: 3 } } }],
    ['it does not address the cause', 'inconclusive', {}, { causeBefore: 'crash', baseline: { addresses: false } }],
    ['another rollout came in between', 'inconclusive', {}, { baseline: { template: 'before that rollout' } }],
    [
      'a probe still fails now and then after hours',
      'inconclusive',
      { pods: [fresh, { ...fresh, events: [failure] }] },
      { age: 7200 },
    ],
    ['a long rollout has only just ended', 'watching', {}, { ...watchedFor(5), age: 7200 }],
    [
      'a new pod never gets its sandbox',
      'stalled',
      { pods: [{ created: 900, started: null, waiting: { reason: 'ContainerCreating' } }] },
    ],
    ['nothing was wrong', 'settled', {}, { causeBefore: null }],
    ['only the port is checked now', 'worked-around', {}, { after: { liveness: { tcpSocket: { port: 8080 } } } }],
    ['the probe was removed', 'worked-around', { app: { livenessProbe: undefined } }, { after: { liveness: null } }],
    [
      'a hung app is asked something else',
      'worked-around',
      {},
      { causeBefore: 'hang', after: { liveness: { httpGet: { path: '/', port: 8080 } } } },
    ],
  ])('when %s: %s', (_, state, scene, step) => {
    expect(outcome(scene, step)?.state).toBe(state);
  });

  it('gives a new verdict, and no way to spread the change, when its first pod fails', () => {
    expect(outcome({ pods: [looping(TIMEOUT), { old: true }], spec: { paused: true } })).toMatchObject({
      state: 'not-cured',
      verdict: { cause: 'timeout' },
      unblock: null,
    });
  });

  it('names the probe that it added, where that is what fails in a container that was well', () => {
    const readinessProbe = { httpGet: { path: '/ready', port: 9999 } };
    const events = [
      { message: `Readiness probe failed: ${REFUSED.replaceAll('8080', '9999')}`, count: 20, first: 200, last: 1 },
    ];
    const scene = {
      app: { readinessProbe },
      previous: { readinessProbe: undefined },
      rolledOut: 200,
      pods: [{ created: 200, ready: false, events }, { old: true }],
    };
    expect(
      outcome(scene, { causeBefore: null, before: { readiness: null }, after: { readiness: readinessProbe } }),
    ).toMatchObject({
      detail:
        'It was healthy before, and now it is unready. The readiness probe that this change added (GET /ready on port 9999) fails: connection refused.',
      verdict: { cause: 'wrong-port' },
    });
  });

  it.each([
    [16, 2, 'cured'],
    [16, 3, 'watching'],
    [10, 2, 'watching'],
  ])('with counters that go from 10 passed and 2 failed to %i and %i: %s', (passed, failed, state) => {
    const metrics = () => ({ probes: { liveness: { passed, failed } } });
    expect(outcome({ pods: [fresh] }, watchedFor(60, { passed: 10, failed: 2 }), { metrics }).state).toBe(state);
  });

  it('is not set back by a pod that an autoscaler adds', () => {
    expect(outcome({ pods: [fresh, { created: 5 }] }).state).toBe('cured');
  });
});

describe('overallOutcome', () => {
  it.each([
    [['settled', 'watching'], 'watching'],
    [['settled', 'cured'], 'cured'],
    [['cured', 'worked-around'], 'worked-around'],
    [['rolling-out', 'not-cured'], 'not-cured'],
    [[null, 'not-cured'], 'not-cured'],
    [[null, 'settled'], undefined],
  ])('of %j is %s', (states, expected) => {
    expect(overallOutcome(states.map((state) => state && { state }))?.state).toBe(expected);
  });
});
