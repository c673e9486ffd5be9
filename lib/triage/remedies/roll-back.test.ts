import { describe, expect, it } from 'vitest';
import { container, event, pod, workload } from '@/fixtures/manifests';
import { ago, containersIn, crashing, DAY, looping, manifestsOf, NOW, TIMEOUT, unreadySince } from '@/fixtures/scenes';
import { assessAll, pastOf } from '@/fixtures/triage';

const at = (seconds) => NOW - seconds * 1000;
const WELL = { readySince: at(DAY), healthyAt: at(305), failedAt: null };
const RELEASE = { app: { image: 'web:2' }, previous: { image: 'web:1' }, rolledOut: 305, pods: [crashing(300)] };

/** `seen` is what history has, by the name of a ReplicaSet. */
function verdictOf(scene = {}, seen = {}, alter = (manifests) => manifests) {
  const past = pastOf({ revisionHealth: (uid) => seen[uid.replace('uid-', '')] ?? null });
  return assessAll(containersIn(alter(manifestsOf({ ...RELEASE, ...scene }))), () => ({ past }))[0].verdict;
}

/** The present revision becomes the third, after one with another image. */
function withThreeRevisions([head, present, ...rest]) {
  const numbered = (revision) => ({ 'deployment.kubernetes.io/revision': revision });
  const metadata = { creationTimestamp: ago(600), annotations: numbered('2') };
  const between = workload('ReplicaSet', 'between', {
    owner: head,
    containers: [container({ image: 'web:1.5' })],
    metadata,
  });
  return [head, { ...present, metadata: { ...present.metadata, annotations: numbered('3') } }, between, ...rest];
}

/** The events of a pod that is gone, each as [reason, first, last, count]. */
function withDeletedPod(name, ...happenings) {
  const MESSAGES = { Killing: 'Stopping container app', Unhealthy: `Readiness probe failed: ${TIMEOUT}` };
  const events = happenings.map(([reason, first, last = first, count = 1], index) => ({
    ...event(`${name}.${index}`, pod(name, { metadata: { uid: `gone-${name}` } }), 'app'),
    type: ['Unhealthy', 'BackOff'].includes(reason) ? 'Warning' : 'Normal',
    ...{ reason, message: MESSAGES[reason] ?? reason, count, firstTimestamp: ago(first), lastTimestamp: ago(last) },
  }));
  return (manifests) => [...manifests, ...events];
}

describe('a rollback to a revision whose pods were never seen', () => {
  const STOPPED = ['Killing', 304];
  const isOffered = (alter, scene = {}) => verdictOf(scene, {}, alter).actions.some(({ kind }) => kind === 'rollback');

  it.each([
    ['ran for longer than events are kept', true, [STOPPED]],
    [
      'failed only while it started and stopped',
      true,
      [['Started', 500], ['Unhealthy', 499, 480, 9], STOPPED, ['Unhealthy', 303, 290, 3]],
    ],
    ['was not ready', false, [['Unhealthy', 400, 306, 9], STOPPED]],
    ['failed so often that its events were held back', false, [['Unhealthy', 3000, 590, 240], STOPPED]],
    ['had restarted', false, [['Started', 3000, 1500, 2], STOPPED]],
    ['was in a back-off', false, [['BackOff', 3000, 310, 90]]],
    ['was stopped so long ago that its failures have expired', false, [['Killing', 3300]]],
    ['ran too briefly to tell', false, [['Started', 320], STOPPED]],
  ])('where one %s is offered: %s', (_, offered, happenings) => {
    expect(isOffered(withDeletedPod('web-v1-abcde', ...happenings))).toBe(offered);
  });

  it('rests on no pod of another revision, and on all of its own', () => {
    expect(isOffered(withDeletedPod('web-v2-abcde', STOPPED))).toBe(false);
    const [well, failing] = [withDeletedPod('web-v1-a', STOPPED), withDeletedPod('web-v1-b', ['BackOff', 900, 310])];
    expect(isOffered((manifests) => well(failing(manifests)))).toBe(false);
  });

  it.each([
    ['an old revision', true, DAY, [STOPPED]],
    ['a revision that is younger than the pod', false, 600, [STOPPED]],
    ['a revision that is older than the pod', true, 600, [['Scheduled', 599], ['Started', 598], STOPPED]],
    [
      'a revision that was replaced before the pod began',
      false,
      DAY,
      [
        ['Scheduled', 300],
        ['Killing', 100],
      ],
    ],
  ])('of a StatefulSet, to %s, is offered: %s', (_, offered, age, happenings) => {
    const withRevisions = ([head, ...rest]) => {
      const revisionOf = (revision, image, created) => ({
        apiVersion: 'apps/v1',
        kind: 'ControllerRevision',
        metadata: workload('ReplicaSet', `web-v${revision}`, {
          owner: head,
          metadata: { creationTimestamp: ago(created) },
        }).metadata,
        revision,
        data: { spec: { template: { spec: { containers: [container({ image })] } } } },
      });
      return withDeletedPod(
        'web-0',
        ...happenings,
      )([head, revisionOf(1, 'web:1', age), revisionOf(2, 'web:2', 305), ...rest]);
    };
    expect(isOffered(withRevisions, { kind: 'StatefulSet' })).toBe(offered);
  });
});

describe('a rollback', () => {
  it('goes to the revision whose pods still run healthy', () => {
    expect(verdictOf({ pods: [crashing(300), { old: true }, { old: true }] })).toMatchObject({
      remedy: null,
      actions: [
        {
          kind: 'rollback',
          label: 'Roll back to revision 1',
          reasoning: 'Revision 1 still has 2 healthy pods.',
          request: { baseRevision: 'uid-web-v2', rollback: { revision: 1 } },
        },
      ],
    });
  });

  it('goes to a revision that history saw healthy, once its pods are gone', () => {
    expect(verdictOf({}, { 'web-v1': WELL }).actions).toMatchObject([{ request: { rollback: { revision: 1 } } }]);
  });

  it.each([
    ['was never seen', undefined],
    ['failed at once', { readySince: null, healthyAt: null, failedAt: at(305) }],
    ['was ready for a moment between restarts', { readySince: at(590), healthyAt: at(580), failedAt: at(580) }],
  ])('skips a revision that %s, and so does its kubectl command', (_, between) => {
    const { actions, rollout } = verdictOf(
      {},
      { 'web-v1': { ...WELL, healthyAt: at(600) }, between },
      withThreeRevisions,
    );
    expect(actions).toMatchObject([{ request: { rollback: { revision: 1 } } }]);
    expect(actions[0].reasoning).toContain('Revision 2 was not seen to stay healthy.');
    expect(rollout).toMatchObject({
      changes: ['image web:1 → web:2'],
      command: expect.stringContaining('--to-revision=1'),
    });
  });

  it('is not offered past a revision that ran well for long, and then failed', () => {
    const between = { readySince: at(DAY), healthyAt: at(900), failedAt: at(305) };
    expect(verdictOf({}, { 'web-v1': { ...WELL, healthyAt: at(DAY) }, between }, withThreeRevisions).actions).toEqual(
      [],
    );
  });

  const owner = { apiVersion: 'example.com/v1', kind: 'Shop', name: 'main', uid: 'uid-main', controller: true };
  const alterHead =
    (alter) =>
    ([head, ...rest]) => [alter(head), ...rest];
  const restarted = (head) => ({
    ...head,
    spec: {
      ...head.spec,
      template: { ...head.spec.template, metadata: { annotations: { 'kubectl.kubernetes.io/restartedAt': ago(305) } } },
    },
  });
  const notPulled = { created: 300, started: null, waiting: { reason: 'ImagePullBackOff' } };

  it.each([
    ['nothing was seen of the revision before', {}, null],
    ['the revision before had failed shortly before', {}, { ...WELL, failedAt: at(500) }],
    ['its pods fail now', { pods: [crashing(300), { ...unreadySince(100, TIMEOUT), old: true }] }, WELL],
    ['its pods restart too', { pods: [crashing(300), { ...looping(TIMEOUT), old: true }] }, WELL],
    ['the rollout was long before the trouble', { rolledOut: 7200 }, { ...WELL, healthyAt: at(7200) }],
    ['the Deployment is paused', { spec: { paused: true } }, WELL],
    [
      'an operator owns it',
      {},
      WELL,
      alterHead((head) => ({ ...head, metadata: { ...head.metadata, ownerReferences: [owner] } })),
    ],
    ['the rollout was only a restart', { previous: {} }, WELL, alterHead(restarted)],
    ['it needs the same image that cannot be pulled', { previous: { args: ['old'] }, pods: [notPulled] }, WELL],
  ])('is not offered when %s', (_, scene, seen, alter = undefined) => {
    expect(verdictOf(scene, { 'web-v1': seen }, alter).actions.map(({ kind }) => kind)).not.toContain('rollback');
  });

  it('is offered for a new image that cannot be pulled', () => {
    expect(verdictOf({ pods: [notPulled] }, { 'web-v1': WELL })).toMatchObject({
      cause: 'image-pull',
      actions: [{ kind: 'rollback' }],
    });
  });
});
