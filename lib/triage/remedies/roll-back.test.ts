import { describe, expect, it } from 'vitest';
import { container, workload } from '@/fixtures/manifests';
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
