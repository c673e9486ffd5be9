import { describe, expect, it } from 'vitest';
import { HTTP_PROBE } from '@/fixtures/manifests';
import {
  containerOf,
  containersIn,
  crashing,
  httpStatus,
  looping,
  manifestsOf,
  NOW,
  probeTest,
  REFUSED,
  TIMEOUT,
} from '@/fixtures/scenes';
import { pastOf } from '@/fixtures/triage';
import { MEBIBYTE } from '../../../model/kubernetes/quantity';
import { assess } from '../../assess';
import { readLog } from '../../signatures/log';

const killed = (lived = 20, more = {}) => ({
  ...crashing(),
  ended: { at: 10, lived, exitCode: 137, reason: 'OOMKilled' },
  ...more,
});
const LIMITED = { limits: { memory: '128Mi' } };
/** As the API server fills it in for a pod. */
const RUNNING = { requests: { memory: '128Mi' }, ...LIMITED };
const running = (resources) => ({ containers: [{ name: 'app', image: 'web:1.0.0', resources }] });

function verdictOf(resources, pod, context = {}, scene = {}) {
  const container = containerOf({ ...scene, app: { resources, ...scene.app }, pods: [pod, ...(scene.pods ?? [])] });
  return assess(container, { now: NOW, ...context }).verdict;
}
const offerIn = ({ actions }) => actions.find(({ kind }) => kind === 'resources');

describe('more memory', () => {
  it.each([
    ['leaves a request that follows the limit unset', LIMITED, RUNNING, { limits: { memory: '256Mi' } }],
    ['keeps a request equal', RUNNING, RUNNING, { requests: { memory: '256Mi' }, limits: { memory: '256Mi' } }],
    ['leaves a lower request', { requests: { memory: '64Mi' }, ...LIMITED }, null, { limits: { memory: '256Mi' } }],
    [
      "keeps a LimitRange's default request",
      {},
      { requests: { memory: '32Mi' }, ...LIMITED },
      { requests: { memory: '32Mi' }, limits: { memory: '256Mi' } },
    ],
  ])('%s', (_, template, inPod, resources) => {
    const verdict = verdictOf(template, killed(20, running(inPod ?? template)));
    expect(verdict.remedy).toBeNull();
    expect(offerIn(verdict)).toMatchObject({
      label: 'Raise memory limit to 256Mi',
      effect: expect.stringContaining('first step'),
    });
    expect(offerIn(verdict).request.resources).toEqual(resources);
  });

  it('goes back to a limit that older pods are healthy with', () => {
    const previous = { resources: { limits: { memory: '1Gi' } } };
    const offer = offerIn(verdictOf(LIMITED, killed(), {}, { previous, pods: [{ old: true }] }));
    expect(offer.request.resources).toEqual({ limits: { memory: '1Gi' } });
  });

  it.each([
    ['no limit', {}, 300, '464Mi'],
    ['a far higher limit', { limits: { memory: '4Gi' } }, 300, '464Mi'],
    ['a limit close to their use', { limits: { memory: '320Mi' } }, 300, '320Mi'],
    ['the same limit', LIMITED, 100, '256Mi'],
  ])('is sized from the measured use of older pods with %s', (_, resources, mebibytes, next) => {
    const metrics = (uid) => (uid === 'uid-web-1' ? { probes: {}, memoryBytes: mebibytes * MEBIBYTE } : undefined);
    const verdict = verdictOf(LIMITED, killed(), { metrics }, { previous: { resources }, pods: [{ old: true }] });
    expect(offerIn(verdict).label).toBe(`Raise memory limit to ${next}`);
    expect(verdict.evidence).toContain(`The container uses ${mebibytes}Mi of memory in web-1.`);
  });

  it('goes back to a limit that a rollout cut by more than half', () => {
    const previous = { resources: { limits: { memory: '1Gi' } } };
    expect(offerIn(verdictOf(LIMITED, killed(), {}, { previous })).label).toBe('Raise memory limit to 1Gi');
  });

  it('takes "m" for "Mi"', () => {
    expect(offerIn(verdictOf({ limits: { memory: '512m' } }, killed(0))).label).toBe('Raise memory limit to 512Mi');
  });

  const HEAP = { log: readLog('Exception in thread "main" java.lang.OutOfMemoryError: Java heap space') };
  const podLimit = (memory) => ({ spec: { resources: { limits: { memory } } } });
  const earlier = (mebibytes, seconds) => ({
    past: pastOf({ oomKills: [{ limitBytes: mebibytes * MEBIBYTE, seconds, whileStarting: false }] }),
  });

  it.each([
    ['a heap that is capped', LIMITED, crashing(), HEAP, /heap size/],
    ['a full heap and an OOM kill', LIMITED, killed(), HEAP, /own heap limit/],
    ['no limit', {}, killed(), {}, /set a memory request/],
    ['a node out of memory', LIMITED, killed(), { node: () => ({ pressures: ['MemoryPressure'] }) }, /Check the node/],
    ["only the pod's limit", {}, killed(20, podLimit('200Mi')), {}, /spec.resources.limits.memory/],
    ["too little room in the pod's limit", LIMITED, killed(20, podLimit('200Mi')), {}, /spec.resources.limits.memory/],
    ['a limit that admission set', LIMITED, killed(20, running({ limits: { memory: '90Mi' } })), {}, /Autoscaler/],
    ['a SIGKILL that nothing explains', LIMITED, { ...crashing(300, 137) }, {}, /kernel log/],
    ['a life that grew with the limit', LIMITED, killed(20), earlier(64, 9), /only delay/],
    ['a raise that only delayed it, and was undone', LIMITED, killed(20), earlier(256, 45), /only delay/],
  ])('is not offered for %s', (_, resources, pod, context, advice) => {
    expect(verdictOf(resources, pod, context)).toMatchObject({
      cause: 'oom',
      actions: [],
      advice: expect.stringMatching(advice),
    });
  });

  it('is offered again where the life did not grow, or ended before the app was ready', () => {
    expect(offerIn(verdictOf(LIMITED, killed(2), earlier(64, 1)))).toBeDefined();
    const loading = { app: { readinessProbe: HTTP_PROBE } };
    expect(offerIn(verdictOf(LIMITED, killed(20), earlier(64, 9), loading))).toBeDefined();
    expect(offerIn(verdictOf(LIMITED, killed(20, { readyChanged: 10 }), earlier(64, 9), loading))).toBeUndefined();
  });

  it('waits for the log', () => {
    expect(verdictOf(LIMITED, killed(), { logIsDue: true }).actions).toEqual([]);
  });

  it.each([
    ['monitoring.coreos.com/v1', 'Prometheus', "Prometheus main sets this container's resources. Change them there."],
    ['rabbitmq.com/v1beta1', 'RabbitmqCluster', 'RabbitmqCluster main sets'],
    ['example.com/v1', 'Cache', 'Cache main sets'],
  ])('is left to the owner in %s', (apiVersion, kind, where) => {
    const [head, ...rest] = manifestsOf({ kind: 'StatefulSet', app: { resources: LIMITED }, pods: [killed()] });
    head.metadata.ownerReferences = [{ apiVersion, kind, name: 'main', uid: 'uid-main', controller: true }];
    const { verdict } = assess(containersIn([head, ...rest])[0], { now: NOW });
    expect(verdict).toMatchObject({ actions: [], advice: expect.stringContaining(where) });
  });
});

describe('more CPU', () => {
  const throttled = (throttledShare) => ({ metrics: () => ({ probes: {}, throttledShare }) });
  const limited = (cpu) => ({ requests: { cpu: '100m' }, limits: { cpu } });

  it.each([
    [limited('400m'), throttled(0.6), TIMEOUT, 'Raise CPU limit to 1'],
    [limited('400m'), throttled(1), TIMEOUT, 'Raise CPU limit to 1600m'],
    [limited('200m'), {}, TIMEOUT, 'Try: raise CPU limit to 500m'],
    [limited('200m'), {}, REFUSED, 'Try: raise CPU limit to 500m'],
    [{}, {}, TIMEOUT, 'Try: request 100m of CPU'],
    [limited('200m'), throttled(0.01), TIMEOUT, undefined],
    [limited('2'), {}, TIMEOUT, undefined],
    [limited('200m'), throttled(0.9), httpStatus(404), undefined],
  ])('with %j (case %#)', (resources, context, output, label) => {
    const verdict = verdictOf(resources, looping(output), context);
    expect(offerIn(verdict)?.label).toBe(label);
    if (label) expect(verdict.actions.map(({ kind }) => kind)).toEqual(['probes', 'resources']);
  });

  it.each([
    ['sleep 3; check', undefined],
    ['check', 'Try: request 100m of CPU'],
  ])('with no request depends on the command: %s', (script, label) => {
    const app = { livenessProbe: { exec: { command: ['sh', '-c', script] } } };
    const verdict = verdictOf({}, looping('command timed out: "sh" timed out after 1s'), {}, { app });
    expect([verdict.cause, offerIn(verdict)?.label]).toEqual(['timeout', label]);
  });

  it.each([
    [[4, 4.1, 4.05], undefined],
    [[1.2, 4, 2.5], 'Try: request 100m of CPU'],
  ])('with no request depends on how a test varies: %j', (times, label) => {
    const test = { ...probeTest(200, 0), samples: times.flatMap((seconds) => probeTest(200, seconds).samples) };
    const verdict = verdictOf({}, looping(TIMEOUT), { tests: [test] });
    expect([verdict.confidence, offerIn(verdict)?.label]).toEqual(['confirmed', label]);
  });
});
