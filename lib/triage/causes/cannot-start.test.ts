import { describe, expect, it } from 'vitest';
import { ago, crashing, DAY } from '@/fixtures/scenes';
import { viewerOf } from '../../model/api/people';
import { triageOf } from '@/fixtures/triage';

const verdictOf = (pod, scene, context) => triageOf([{ pods: [pod], ...scene }], context).verdicts.web;
const has = (words) => expect.stringContaining(words);
const waiting = (reason, message, created = 300) => ({
  created,
  started: null,
  waiting: { reason, message },
  status: { phase: 'Pending' },
});
const creating = (created, reason, message) => ({
  ...waiting('ContainerCreating', undefined, created),
  events: reason ? [{ reason, message, first: created, last: 1 }] : [],
});
const pending = (created, message) => ({
  created,
  node: undefined,
  status: {
    phase: 'Pending',
    containerStatuses: [],
    conditions: [
      { type: 'PodScheduled', status: 'False', reason: 'Unschedulable', message, lastTransitionTime: ago(created) },
    ],
  },
});
const NO_ROOM = '0/3 nodes are available: 3 Insufficient cpu. preemption: 0/3 nodes are available.';

describe('an image that cannot be pulled', () => {
  const FAILED = 'failed to pull and unpack image "web:1.0.0": ';
  it.each([
    ['not-found', 'failed to resolve reference "web:1.0.0": web:1.0.0: not found'],
    ['login', 'failed to authorize: unexpected status: 401 Unauthorized'],
    ['dns', 'failed to do request: dial tcp: lookup registry.example.com on 192.0.2.53:53: no such host'],
    ['unreachable', 'failed to do request: dial tcp 192.0.2.9:443: i/o timeout'],
    ['rate-limit', '429 Too Many Requests - Server message: toomanyrequests: You have reached your pull rate limit.'],
  ])('has the reason %s', (reason, message) => {
    expect(verdictOf(waiting('ErrImagePull', FAILED + message))).toMatchObject({
      cause: 'image-pull',
      reason,
      confidence: 'confirmed',
      quote: has(message),
      remedy: null,
    });
  });

  it('is trouble at once only where waiting cannot help', () => {
    expect(verdictOf(waiting('ErrImagePull', `${FAILED}web:1.0.0: not found`, 3))).toBeDefined();
    expect(verdictOf(waiting('ErrImagePull', `${FAILED}dial tcp 192.0.2.9:443: i/o timeout`, 3))).toBeUndefined();
  });
});

describe('a pod that is held up', () => {
  it.each([
    ['config-missing', 'Secret db does not exist.', waiting('CreateContainerConfigError', 'secret "db" not found', 3)],
    [
      'config-missing',
      'ConfigMap web has no key url.',
      waiting('CreateContainerConfigError', "couldn't find key url in ConfigMap shop/web"),
    ],
    [
      'config-missing',
      'ConfigMap conf does not exist.',
      creating(5, 'FailedMount', 'MountVolume.SetUp failed for volume "c" : configmap "conf" not found'),
    ],
    [
      'config-missing',
      'A volume cannot be mounted',
      creating(200, 'FailedAttachVolume', 'Multi-Attach error for volume "pvc-1"'),
    ],
    [
      'config-missing',
      'PersistentVolumeClaim data does not exist.',
      pending(5, '0/3 nodes are available: persistentvolumeclaim "data" not found.'),
    ],
    ['unschedulable', 'The pod cannot be scheduled on any node: 3 Insufficient cpu.', pending(200, NO_ROOM)],
    [
      'sandbox',
      "cannot create the pod's sandbox",
      creating(200, 'FailedCreatePodSandBox', 'failed to assign an IP address to container'),
    ],
    ['hook-failed', 'postStart', waiting('PostStartHookError', 'Exec lifecycle hook ([warm]) failed')],
    ['unknown', 'ContainerCreating', creating(600)],
  ])('is %s: %s', (cause, summary, pod) => {
    expect(verdictOf(pod)).toMatchObject({ cause, summary: has(summary), remedy: null });
  });

  it.each([
    ['waits for a node', pending(20, NO_ROOM)],
    ['is being created', creating(20)],
    ['pulls a large image', creating(200, 'Pulling', 'Pulling image "web:1.0.0"')],
    ['met one error of the network plugin', creating(20, 'FailedCreatePodSandBox', 'failed to setup network')],
  ])('is no trouble while it %s within a normal start', (_, pod) => {
    expect(verdictOf(pod)).toBeUndefined();
  });
});

describe("the runtime's own message", () => {
  const failed = (message) => verdictOf(waiting('RunContainerError', `OCI runtime create failed: ${message}`));

  it('tells a limit that is too low from a command that is missing, and is not taken for either otherwise', () => {
    expect(failed('failed to write 1048576 to memory.max: device or resource busy').cause).toBe('oom');
    expect(failed('exec: "serve": executable file not found in $PATH')).toMatchObject({
      cause: 'crash',
      reason: 'command',
    });
    expect(failed('error setting rlimits')).toMatchObject({ cause: 'crash', reason: null, confidence: 'likely' });
  });

  it('is quoted, and not the summary that follows it', () => {
    const pod = creating(400, 'FailedAttachVolume', 'Multi-Attach error for volume "pvc-1"');
    const message = 'Unable to attach or mount volumes: unmounted volumes=[data]: timed out waiting for the condition';
    pod.events = [
      { ...pod.events[0], last: 400 },
      { reason: 'FailedMount', message, first: 280, last: 10 },
    ];
    expect(verdictOf(pod).quote).toContain('Multi-Attach');
  });
});

describe('a workload that is refused its pods', () => {
  it.each([
    ['ResourceQuota compute', 'pods "web-1" is forbidden: exceeded quota: compute, requested: pods=1'],
    [
      'PodSecurity restricted:latest',
      'pods "web-1" is forbidden: violates PodSecurity "restricted:latest": runAsNonRoot != true',
    ],
    ['Webhook policy.example.com', 'admission webhook "policy.example.com" denied the request: no owner label'],
  ])('names %s', (refuser, message) => {
    const status = { conditions: [{ type: 'ReplicaFailure', status: 'True', message }] };
    expect(verdictOf(null, { pods: [], spec: { replicas: 2 }, status })).toMatchObject({
      cause: 'admission',
      summary: has(refuser),
      quote: message,
    });
  });
});

describe('an init container', () => {
  const initializing = (status) => ({
    ...waiting('PodInitializing'),
    spec: { initContainers: [{ name: 'prepare', image: 'tools:1' }] },
    status: { phase: 'Pending', initContainerStatuses: [{ name: 'prepare', ...status }] },
  });
  const running = (seconds) => initializing({ state: { running: { startedAt: ago(seconds) } } });

  it('that loops has the row, and the app has none', () => {
    const lastState = { terminated: { exitCode: 2, startedAt: ago(11), finishedAt: ago(10) } };
    const pod = initializing({ restartCount: 4, state: { waiting: { reason: 'CrashLoopBackOff' } }, lastState });
    const { assessments } = triageOf([
      { pods: [pod], log: 'psql: error: FATAL:  password authentication failed for user "shop"' },
    ]);
    expect(assessments).toMatchObject([
      {
        observation: { container: { spec: { name: 'prepare', role: 'init' } } },
        verdict: { cause: 'crash', reason: 'login' },
      },
    ]);
  });

  it('that never ends says what it waits for', () => {
    expect(verdictOf(running(30))).toBeUndefined();
    expect(verdictOf(running(280), { log: 'Waiting for db:5432 to be ready...' })).toMatchObject({
      cause: 'init-stuck',
      summary: has('waiting for db:5432'),
    });
  });
});

describe('what clusters do every day', () => {
  const event = (reason, first, message = '') => ({ reason, message, first });
  const failed = (reason, at) => ({
    created: at + DAY,
    started: null,
    ended: { at, exitCode: 137 },
    status: { phase: 'Failed', reason },
  });
  const joining = { node: (name) => ({ name, pressures: ['NotReady'], since: Date.parse(ago(90)) }) };

  it.each([
    ['a node is being added for the pod', [{ ...pending(200, NO_ROOM), events: [event('TriggeredScaleUp', 190)] }]],
    ['its node is joining', [creating(88)], joining],
    [
      'its volume was attached in the end',
      [
        {
          ...creating(75),
          events: [event('FailedAttachVolume', 74, 'Multi-Attach error'), event('SuccessfulAttachVolume', 10)],
        },
      ],
    ],
    ['a pod was evicted a month ago', [{ created: 40 * DAY }, failed('Evicted', 30 * DAY)]],
    ['a spot node shut down, and the next pod is starting', [creating(15), failed('Terminated', 20)]],
  ])('is no trouble when %s', (_, pods, context) => {
    expect(verdictOf(null, { pods, spec: { replicas: 1 } }, context)).toBeUndefined();
  });

  it('is trouble when a pull never ends after an init container has', () => {
    const state = { terminated: { exitCode: 0, startedAt: ago(3590), finishedAt: ago(3585) } };
    const pod = {
      ...waiting('PodInitializing', undefined, 3600),
      spec: { initContainers: [{ name: 'prepare' }] },
      status: { phase: 'Pending', initContainerStatuses: [{ name: 'prepare', state }] },
      events: [event('Pulling', 3580)],
    };
    expect(verdictOf(pod).cause).toBe('image-pull');
  });

  it("is trouble when a StatefulSet's pod never finishes terminating", () => {
    expect(verdictOf({ metadata: { deletionTimestamp: ago(DAY) } }, { kind: 'StatefulSet' }).summary).toContain(
      'Terminating',
    );
  });
});

describe('a pod that is lost', () => {
  const evicted = (message) => ({
    created: 600,
    started: null,
    ended: { at: 60, exitCode: 137 },
    status: { phase: 'Failed', reason: 'Evicted', message },
  });

  it.each([
    ['node-pressure', 'low on memory', 'The node was low on resource: memory. Threshold quantity: 100Mi'],
    [
      'node-pressure',
      'than its limit allows',
      'Pod ephemeral local storage usage exceeds the total limit of containers 1Gi.',
    ],
  ])('to an eviction is %s', (cause, summary, message) => {
    expect(verdictOf(evicted(message))).toMatchObject({ cause, summary: has(summary), recovered: false });
  });

  it('as the one before it was has not recovered, though the next one runs', () => {
    const message = 'The node was low on resource: memory.';
    const pods = [
      { created: 50 },
      evicted(message),
      { ...evicted(message), created: 1200, ended: { at: 601, exitCode: 137 } },
    ];
    expect(verdictOf(null, { pods, spec: { replicas: 1 } }).recovered).toBe(false);
  });

  it("tells of its node's condition only to those who may read nodes", () => {
    const node = (name) => ({ name, pressures: ['NotReady'], since: Date.parse(ago(90)) });
    const { verdicts, incidents } = triageOf([{ pods: [crashing()] }], { node }, viewerOf('shop', ['pods', 'events']));
    expect(JSON.stringify([verdicts, incidents])).not.toMatch(/NotReady|node/i);
  });

  it('and replaced has recovered', () => {
    const pods = [{ created: 50 }, evicted('The node was low on resource: memory.')];
    expect(verdictOf(null, { pods, spec: { replicas: 1 } })).toMatchObject({
      recovered: true,
      summary: has('has been replaced'),
    });
  });

  it('with its node blames the node, whatever its containers last said', () => {
    const node = (name) => ({ name, pressures: ['NotReady'], since: Date.parse(ago(90)) });
    for (const pod of [{ created: DAY }, crashing()])
      expect(verdictOf(pod, {}, { node })).toMatchObject({
        cause: 'node-pressure',
        summary: "The pod's node, node-a, is NotReady.",
      });
  });
});
