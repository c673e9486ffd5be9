import { describe, expect, it } from 'vitest';
import { HTTP_PROBE } from '@/fixtures/manifests';
import { containerOf, httpStatus, looping, NOW, probeTest, REFUSED, TIMEOUT } from '@/fixtures/scenes';
import { pastOf } from '@/fixtures/triage';
import { assess } from '../assess';
import { allowSlowStart } from './start-budget';

const verdictOf = (pod, app, context) => assess(containerOf({ app, pods: [pod] }), { now: NOW, ...context }).verdict;
const remedyOf = (pod, app, context) => verdictOf(pod, app, context).remedy;
const READY = { httpGet: { path: '/ready', port: 8080 } };

describe('a longer timeout', () => {
  it.each([
    ['nothing measured', [], 3, /first estimate/],
    ['an answer in 2.4 s', [probeTest(200, 2.4)], 5, /Twice.*2\.4 s/],
    ['only answers that came in time', [probeTest(200, 0.1)], 3, /first estimate/],
    ['a slow answer on another path', [probeTest(200, 9, { path: '/other' })], 3, /first estimate/],
    ['an answer in 45 s', [probeTest(200, 45)], 60, /45\.0 s.*capped at 60 s/],
  ])('is sized from %s', (_, tests, timeoutSeconds, reasoning) => {
    const remedy = remedyOf(looping(TIMEOUT), {}, { tests });
    expect(remedy.probes).toEqual({ liveness: { timeoutSeconds } });
    expect(remedy.reasoning).toMatch(reasoning);
  });

  it.each([
    ['calls the same thing', HTTP_PROBE, [], true],
    ['times out too', READY, [{ message: `Readiness probe failed: ${TIMEOUT}`, count: 9, first: 300, last: 10 }], true],
    ['calls something else and passes', READY, [], false],
    ['already waits longer', { ...HTTP_PROBE, timeoutSeconds: 10 }, [], false],
  ])('and a readiness probe that %s', (_, readinessProbe, more, raised) => {
    const pod = looping(TIMEOUT);
    const { probes } = remedyOf({ ...pod, events: [...pod.events, ...more] }, { readinessProbe });
    expect(probes.readiness).toEqual(raised ? { timeoutSeconds: 3 } : undefined);
  });

  const ended = (how) => ({ ...looping(TIMEOUT), ended: { at: 2, lived: 5, ...how } });
  it.each([
    ['hang', looping(TIMEOUT, { lived: 200, since: 2000 }), []],
    ['hang', looping(TIMEOUT), [probeTest('silent', 20)]],
    ['oom', ended({ exitCode: 137, reason: 'OOMKilled' }), []],
    ['crash', ended({ exitCode: 1 }), []],
    ['wrong-path', looping(httpStatus(404)), []],
    ['app-unhealthy', looping(REFUSED, { lived: 200, since: 2000 }), []],
    ['network', looping('dial tcp 192.0.2.1:8080: i/o timeout'), []],
  ])('is not offered for %s, which gets advice (case %#)', (cause, pod, tests) => {
    expect(verdictOf(pod, {}, { tests })).toMatchObject({ cause, remedy: null, advice: expect.any(String) });
  });
});

describe('a start budget', () => {
  it.each([
    [null, 61, /first estimate/],
    [80, 33, /80 s.*twice/],
    [5, 61, /first estimate/],
    [1200, 361, /20 min.*capped at 30 min/],
  ])('with a longest start of %s s, is a new probe of %i attempts', (longestStart, failureThreshold, reasoning) => {
    const remedy = remedyOf(looping(REFUSED), {}, { past: pastOf({ longestStart }) });
    expect(remedy.probes).toEqual({
      startup: { ...HTTP_PROBE, periodSeconds: 5, failureThreshold },
    });
    expect(remedy.reasoning).toMatch(reasoning);
  });

  it('is a delay where a copy of the liveness probe might wait for this very pod', () => {
    const livenessProbe = { exec: { command: ['curl', '-f', 'http://gateway/healthz'] } };
    const remedy = allowSlowStart(containerOf({ app: { livenessProbe }, pods: [{}] }), null);
    expect(remedy).toMatchObject({
      probes: { liveness: { initialDelaySeconds: 280 } },
      label: 'Delay liveness by 4 min 40 s',
    });
  });

  it('changes only the threshold of a startup probe that is there', () => {
    const remedy = remedyOf(looping(REFUSED, { probe: 'Startup' }), { startupProbe: HTTP_PROBE });
    expect(remedy.probes).toEqual({ startup: { failureThreshold: 31 } });
  });
});

describe('another endpoint', () => {
  it('moves every probe on the wrong port to the declared one', () => {
    const { probes } = remedyOf(looping(REFUSED), {
      readinessProbe: READY,
      ports: [{ name: 'http', containerPort: 3000 }],
    });
    expect(probes).toMatchObject({ liveness: { httpGet: { port: 'http' } }, readiness: { httpGet: { port: 'http' } } });
  });

  it.each([
    ['a sibling probe', { readinessProbe: READY }, [], '/ready'],
    ['a test that passed, before a sibling', { readinessProbe: READY }, [probeTest(200, 0.1, { path: '/up' })], '/up'],
    ['no test that was redirected', {}, [probeTest(302, 0.1, { path: '/up' })], undefined],
    ['no guess', {}, [], undefined],
  ])('takes a path from %s', (_, app, tests, path) => {
    expect(remedyOf(looping(httpStatus(404)), app, { tests })?.probes.liveness.httpGet.path).toBe(path);
  });

  it('is labelled a workaround when it checks less', () => {
    expect(remedyOf(looping(httpStatus(401)))).toMatchObject({
      workaround: true,
      probes: { liveness: { tcpSocket: { port: 8080 } } },
    });
    expect(remedyOf(looping(httpStatus(401)), { readinessProbe: READY }).workaround).toBe(false);
  });
});
