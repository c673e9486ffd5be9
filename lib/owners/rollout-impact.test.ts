import { describe, expect, it } from 'vitest';
import { recordOf, workload } from '@/fixtures/manifests';
import { describeRolloutImpact, podsReplaced } from './rollout-impact';

const rolloutOf = (kind, spec, status) => recordOf(workload(kind, 'web', { spec, status })).rollout;
const partition = (ordinal) => ({ updateStrategy: { rollingUpdate: { partition: ordinal } } });
const maxUnavailable = (most) => ({ strategy: { rollingUpdate: { maxUnavailable: most } } });

describe('the reach of a patch', () => {
  it.each([
    ['Deployment', {}, 3, 'Replaces all 3 pods in a rolling update.'],
    ['Deployment', { replicas: undefined }, 1, 'Replaces the 1 pod'],
    ['Deployment', { replicas: 0 }, 0, 'there are none'],
    ['Deployment', { paused: true }, 0, 'until the paused rollout is resumed'],
    ['Deployment', { strategy: { type: 'Recreate' } }, 3, 'Stops all 3 pods'],
    ['StatefulSet', partition(2), 1, 'Replaces 1 of 3 pods (ordinals from 2 up)'],
    ['StatefulSet', partition(5), 0, 'Replaces 0 of 3 pods'],
    ['StatefulSet', { replicas: 4 }, 4, 'an unready pod has to be deleted'],
    ['StatefulSet', { replicas: 4, podManagementPolicy: 'Parallel' }, 4, 'in a rolling update'],
    ['StatefulSet', { updateStrategy: { type: 'OnDelete' } }, 0, 'only when it is deleted'],
    ['DaemonSet', {}, 7, 'Replaces all 7 pods'],
    ['ReplicaSet', {}, 0, 'only when it is deleted'],
    ['CronJob', {}, 0, 'only future Jobs'],
  ])('to a %s with %j is %i pods', (kind, spec, count, words) => {
    const rollout = rolloutOf(kind, { replicas: 3, ...spec }, { readyReplicas: 3, desiredNumberScheduled: 7 });
    expect(podsReplaced(rollout)).toBe(count);
    expect(describeRolloutImpact(rollout)).toContain(words);
  });

  it.each([
    ['Deployment', { replicas: 1 }, false],
    ['Deployment', { replicas: 1, ...maxUnavailable(1) }, true],
    ['Deployment', { replicas: 2, ...maxUnavailable('99%') }, false],
    ['Deployment', { replicas: 2, ...maxUnavailable('100%') }, true],
    ['StatefulSet', { replicas: 1 }, true],
    ['StatefulSet', { replicas: 1, ...partition(1) }, false],
  ])('to a %s with %j may stop every pod at once: %s', (kind, spec, allAtOnce) => {
    expect(rolloutOf(kind, spec).allAtOnce).toBe(allAtOnce);
  });
});

it.each([
  ['argoproj.io/v1alpha1', 'Rollout', { paused: true }, 'promote web'],
  ['apps.kruise.io/v1alpha1', 'CloneSet', { updateStrategy: { partition: '50%' } }, 'partition of 50%'],
  ['apps.openshift.io/v1', 'DeploymentConfig', { triggers: [] }, 'oc rollout latest dc/web'],
  ['apps.openshift.io/v1', 'DeploymentConfig', {}, /rolling update\.$/],
])('says what holds up a %s %s with %j', (apiVersion, kind, spec, words) => {
  expect(describeRolloutImpact(recordOf({ ...workload(kind, 'web', { spec }), apiVersion }).rollout)).toMatch(words);
});
