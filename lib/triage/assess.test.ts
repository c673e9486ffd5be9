import { describe, expect, it } from 'vitest';
import { container, HTTP_PROBE, object, recordOf } from '@/fixtures/manifests';
import { ago, containerOf, httpStatus, looping, NOW, probeTest, REFUSED, TIMEOUT } from '@/fixtures/scenes';
import { pastOf, triageOf } from '@/fixtures/triage';
import { assess } from './assess';
import { readLog } from './signatures/log';

const assessed = (scene, context) => assess(containerOf(scene), { now: NOW, ...context });
const verdictOf = (scene, context) => assessed(scene, context).verdict;
const slow = looping(TIMEOUT);

describe('what is trouble', () => {
  const app = { readinessProbe: HTTP_PROBE, startupProbe: { ...HTTP_PROBE, failureThreshold: 30 } };
  const starting = (age) => ({
    created: age,
    starting: true,
    events: [{ message: `Startup probe failed: ${REFUSED}`, count: age / 10, first: age, last: 1 }],
  });
  const failing = { message: `Readiness probe failed: ${httpStatus(503)}`, count: 4, first: 40, last: 1 };
  const unready = { ready: false, readyChanged: 20, events: [failing] };
  const errored = (output, count) => ({
    events: [{ message: `Liveness probe errored: rpc error: code = Unknown desc = ${output}`, count, first: 60 }],
  });
  const young = (attempts, failedAgo, isOneEvent = false) => {
    const start = { ...failing, count: attempts, first: 299, last: 309 - 10 * attempts };
    const since = { message: `Readiness probe failed: ${TIMEOUT}`, first: failedAgo };
    const events = isOneEvent ? [{ ...start, last: failedAgo }] : [start, since];
    return { created: 300, readyChanged: 299 - 10 * attempts, events };
  };
  const restarted = (at) => ({ started: at, restarts: 40, ended: { at, lived: 25, exitCode: 143 } });

  it.each([
    ['a well pod', undefined, {}],
    ['startup failures inside their budget', undefined, starting(200)],
    ['a start far beyond its budget', 'unready', starting(600)],
    ['readiness failures', 'unready', unready],
    ['readiness failures during shutdown', undefined, { ...unready, metadata: { deletionTimestamp: ago(-5) } }],
    ['readiness lost and regained', 'flapping', { readyChanged: 1, events: [failing] }],
    ['a start, and one failure since', undefined, young(3, 6)],
    ['a long start, and one failure since', undefined, young(12, 6)],
    ['a start, and one failure since with the same message', undefined, young(4, 6, true)],
    ['a loop, between two kills', 'restarting', restarted(15)],
    ['a loop that ended long ago', undefined, restarted(7200)],
    ['a probe whose command is missing', 'unchecked', errored('exec: "curl": executable file not found in $PATH', 1)],
    ['one error of the runtime', undefined, errored('container is not running', 1)],
    ['repeated errors of the runtime', 'unchecked', errored('container is not running', 5)],
    ['a back-off whose last state is lost', 'restarting', { started: null, restarts: 9 }],
  ])('%s: %s', (_, trouble, pod) => {
    expect(assessed({ app, pods: [pod] })?.trouble).toBe(trouble);
  });
});

describe('when a second loop began', () => {
  const sinceOf = (pod, past) => (NOW - assessed({ pods: [pod] }, { past }).observation.since) / 1000;
  const again = { ...looping(TIMEOUT, { since: 3000 }), restarts: 9, readyChanged: 10 };

  it('is the end of the long life between the two', () => {
    expect(sinceOf(again, pastOf({}))).toBe(3000);
    expect(sinceOf(again, pastOf({ longLifeEnded: NOW - 100_000 }))).toBe(100);
    expect(sinceOf({ ...again, ended: { at: 10, lived: 2400, exitCode: 143 } })).toBe(10);
  });

  it('is no later than the pod became unready', () => {
    expect(sinceOf({ ...again, readyChanged: 2000 }, pastOf({ longLifeEnded: NOW - 100_000 }))).toBe(2000);
  });
});

describe('a refused port that the container does not declare', () => {
  it.each([
    [[], 'wrong-port'],
    [['--health-port=8080'], 'slow-start'],
  ])('with the arguments %j is %s', (args, cause) => {
    const app = { args, ports: [{ containerPort: 3000 }] };
    expect(verdictOf({ app, pods: [looping(REFUSED)] }).cause).toBe(cause);
  });
});

describe('who ended it', () => {
  it('goes by the events when the last state is lost, and admits ignorance without them', () => {
    expect(verdictOf({ pods: [{ ...looping(httpStatus(404)), ended: undefined }] }).cause).toBe('wrong-path');
    const verdict = verdictOf({ pods: [{ started: null, restarts: 9 }] });
    expect(verdict).toMatchObject({ cause: 'unknown', remedy: null });
    expect(verdict.advice).not.toContain('not a probe problem');
  });

  it('confirms a crash only where no probe kill can explain the exit', () => {
    const { events } = looping(TIMEOUT, { lived: 200, since: 2000 });
    const throttled = events.map((event) => ({ ...event, last: 280 }));
    const exit = (lived, seen) =>
      verdictOf(
        { pods: [{ started: null, restarts: 9, ended: { at: 10, lived, exitCode: 1 }, events: seen }] },
        { log: readLog('bye') },
      );
    expect(exit(200, [{ reason: 'Started', message: '', first: 210 }])).toMatchObject({
      cause: 'crash',
      confidence: 'confirmed',
    });
    expect(exit(5, throttled)).toMatchObject({ cause: 'crash', confidence: 'confirmed' });
    expect(exit(200, throttled)).toMatchObject({
      cause: 'hang',
      confidence: 'possible',
      alternatives: expect.arrayContaining(['crash']),
    });
  });
});

describe('the node', () => {
  const here = { pods: [slow, { node: 'node-b' }] };
  const node = (name) => {
    const conditions = [{ type: 'MemoryPressure', status: name === 'node-a' ? 'True' : 'False' }];
    return recordOf({ ...object('v1', 'Node', name), status: { conditions } });
  };

  it.each([
    ['timeouts on it', 'node-pressure', here],
    ['timeouts on a sound node too', 'timeout', { pods: [slow, { ...slow, node: 'node-b' }] }],
    ['a 404', 'wrong-path', { pods: [looping(httpStatus(404))] }],
  ])('under pressure, with %s: %s', (_, cause, scene) => {
    expect(verdictOf(scene, { node }).cause).toBe(cause);
  });

  it.each([
    ['fails with it, and is fine elsewhere', true, here.pods],
    ['is well', false, [{}, { node: 'node-b' }]],
    ['has no replica elsewhere', false, [slow]],
    ['fails elsewhere too', false, [slow, { ...slow, node: 'node-b' }]],
    ['began to fail much earlier', false, [looping(TIMEOUT, { since: 1500 }), { node: 'node-b' }]],
    ['fails in a way that no node causes', false, [looping(httpStatus(404)), { node: 'node-b' }]],
  ])('with a neighbour that %s, is blamed: %s', (_, blamed, pods) => {
    const { verdicts } = triageOf([here, { name: 'other', pods }, { name: 'third', pods }]);
    expect(verdicts.web.cause).toBe(blamed ? 'node-pressure' : 'timeout');
  });
});

describe('a rollout', () => {
  const scene = {
    app: { image: 'web:2.0.0', resources: { limits: { cpu: '100m' } } },
    previous: { image: 'web:1.0.0', resources: { limits: { cpu: '1' } } },
    rolledOut: 330,
    pods: [slow],
  };

  it('that the trouble began with is shown, with the way back', () => {
    expect(verdictOf(scene, { kubectlFlags: ['--context', 'my prod'] }).rollout).toEqual({
      at: ago(330),
      changes: ['image web:1.0.0 → web:2.0.0', 'CPU limit 1 → 100m'],
      command: "kubectl --context 'my prod' -n shop rollout undo deployment/web --to-revision=1",
    });
  });

  it.each([
    ['it was long before', { rolledOut: 7200 }, {}],
    ['it was the first', { previous: undefined }, {}],
    ['the old pods fail too', { pods: [slow, { ...slow, old: true }] }, {}],
    ['the trouble is older', {}, { past: pastOf({ troubledBefore: true }) }],
  ])('is not suspected when %s', (_, other, context) => {
    expect(verdictOf({ ...scene, ...other }, context).rollout).toBeNull();
  });
});

describe('CPU', () => {
  const tight = { limits: { cpu: '200m' } };

  it.each([
    [tight, null, TIMEOUT, ['limit of 200m is low']],
    [{ requests: { cpu: '10m' } }, null, TIMEOUT, ['request of 10m']],
    [{ limits: { cpu: 2 } }, 0.6, TIMEOUT, ['throttled in 60%']],
    [{ limits: { cpu: 2 } }, null, TIMEOUT, []],
    [{ requests: { cpu: '100m' } }, null, TIMEOUT, []],
    [tight, 0.01, TIMEOUT, []],
    [tight, 0.6, httpStatus(404), []],
  ])('with %j and throttling of %s (case %#)', (resources, throttledShare, output, notes) => {
    const metrics = () => ({ probes: {}, throttledShare });
    const { evidence } = verdictOf({ app: { resources }, pods: [looping(output)] }, { metrics });
    expect(evidence.filter((sentence) => sentence.includes('CPU'))).toEqual(
      notes.map((note) => expect.stringContaining(note)),
    );
  });
});

describe('behind Istio', () => {
  const path = '/app-health/app/livez';
  const rewritten = container({ livenessProbe: { httpGet: { path, port: 15020 } } });
  const env = [{ name: 'ISTIO_KUBE_APP_PROBERS', value: JSON.stringify({ [path]: HTTP_PROBE }) }];
  const proxy = { name: 'istio-proxy', image: 'proxyv2:1.30.3', env };
  const meshed = (output, containers = [rewritten, proxy]) => ({ pods: [{ ...looping(output), containers }] });

  it.each([
    ['the proxy', [rewritten, proxy]],
    ['the template', [rewritten]],
  ])("takes the probe as written from %s, and does not take a 500 for the app's", (_, containers) => {
    const { confidence, evidence } = verdictOf(meshed(httpStatus(500), containers));
    expect(confidence).toBe('possible');
    expect(evidence.join()).toMatch(/\/healthz on port 8080.*Istio/);
    expect(evidence.join()).not.toContain('15020');
  });

  it('lets a test show that the 500 is a timeout', () => {
    expect(verdictOf(meshed(httpStatus(500)), { tests: [probeTest(200, 2.5)] })).toMatchObject({
      cause: 'timeout',
      remedy: { probes: { liveness: { timeoutSeconds: 5 } } },
    });
  });

  it('lets a test show that the 500 is a hang', () => {
    expect(verdictOf(meshed(httpStatus(500)), { tests: [probeTest('silent', 20)] }).cause).toBe('hang');
  });

  it('offers no TCP workaround', () => {
    expect(verdictOf(meshed(httpStatus(401)))).toMatchObject({ cause: 'auth-required', remedy: null });
  });
});

describe('the log', () => {
  it.each([
    ['Listening on 127.0.0.1:8080', 'bound-to-localhost', 'likely'],
    ['Listening on http://localhost:8080', 'bound-to-localhost', 'possible'],
    ['Listening on 0.0.0.0:3000', 'wrong-port', 'likely'],
    ['Listening on 0.0.0.0:8080', 'slow-start', 'likely'],
    ['Loading the index', 'slow-start', 'possible'],
  ])('%j makes a refusal %s (%s)', (log, cause, confidence) => {
    expect(verdictOf({ pods: [looping(REFUSED)] }, { log: readLog(log) })).toMatchObject({ cause, confidence });
  });
});
