import { describe, expect, it } from 'vitest';
import { ACTION_WORDS } from '../../model/api/action-words';
import { ago, containerOf } from '@/fixtures/scenes';
import { stallOf } from './stall';

const old = { old: true };
const stuck = { old: true, ready: false };
const unschedulable = {
  node: undefined,
  status: {
    phase: 'Pending',
    containerStatuses: [],
    conditions: [{ type: 'PodScheduled', status: 'False', reason: 'Unschedulable' }],
  },
};
const ON_DELETE = { updateStrategy: { type: 'OnDelete' } };
const PARTITION = { updateStrategy: { type: 'RollingUpdate', rollingUpdate: { partition: 1 } } };

function stall(kind, spec, pods) {
  const { workload, replicas } = containerOf({ kind, spec, pods, previous: { image: 'web:0.9.0' } });
  return stallOf(workload.record.rollout, replicas, ACTION_WORDS.probes);
}

describe('stallOf', () => {
  it.each([
    [{ name: 'migrate', state: { terminated: { exitCode: 1 } } }, true],
    [{ name: 'migrate', state: { waiting: { reason: 'ImagePullBackOff' } } }, true],
    [{ name: 'migrate', state: { running: {} } }, false],
    [{ name: 'migrate', restartCount: 2, state: { terminated: { exitCode: 0 } } }, false],
    [{ name: 'proxy', restartCount: 2, state: { running: {} } }, false],
  ])('takes an init container of %j to block the new pod: %s', (status, blocked) => {
    const spec = { initContainers: [{ name: 'migrate' }, { name: 'proxy', restartPolicy: 'Always' }] };
    const why = stall('Deployment', {}, [{ spec, status: { initContainerStatuses: [status] } }])?.why;
    expect(why).toBe(blocked ? 'The new pod web-0 cannot start: its init container migrate keeps failing.' : undefined);
  });

  it('says why a Deployment can make no pod', () => {
    const conditions = [{ type: 'ReplicaFailure', status: 'True', message: 'exceeded quota: pods' }];
    const { workload, replicas } = containerOf({
      status: { conditions },
      pods: [old],
      previous: { image: 'web:0.9.0' },
    });
    expect(stallOf(workload.record.rollout, replicas, ACTION_WORDS.probes)).toEqual({
      why: expect.stringContaining('exceeded quota'),
      unblock: null,
    });
  });

  it.each([
    ['Deployment', /paused/, 'Resume the rollout', { paused: true }, [old]],
    ['Deployment', /cannot be scheduled/, undefined, {}, [old, unschedulable]],
    ['Deployment', /cannot be scheduled/, 'Delete pod web-0', {}, [stuck, unschedulable]],
    ['StatefulSet', /partition of 1/, 'Lower the partition to 0', PARTITION, [old, {}]],
    ['StatefulSet', /only when they are deleted/, 'Delete pod web-1', ON_DELETE, [old, stuck]],
    ['StatefulSet', /only when they are deleted/, undefined, { ...ON_DELETE, replicas: 3 }, [old, old]],
    ['StatefulSet', /while one is not ready/, 'Delete pod web-1', {}, [old, stuck, stuck]],
  ])('of a %s says %s, and offers %s', (kind, why, label, spec, pods) => {
    const found = stall(kind, spec, pods);
    expect(found.why).toMatch(why);
    expect(found.unblock?.label).toBe(label);
  });

  it.each([
    ['a Deployment replaces an unready pod', 'Deployment', {}, [stuck, {}]],
    ['a paused rollout has reached every pod', 'Deployment', { paused: true }, [{}]],
    ['a StatefulSet is on its way', 'StatefulSet', {}, [old, {}]],
    ['pods above the partition are still to go', 'StatefulSet', PARTITION, [old, old]],
    ['the last replacement is not ready', 'StatefulSet', ON_DELETE, [old, { ready: false }]],
    ['a pod is already going', 'StatefulSet', {}, [stuck, { ...stuck, metadata: { deletionTimestamp: ago(0) } }]],
  ])('finds none while %s', (_, kind, spec, pods) => {
    expect(stall(kind, spec, pods)).toBeNull();
  });

  it('does not spend the confirmation for an unready pod on one that serves', () => {
    const [serving, idle] = [old, stuck].map((pod) => stall('StatefulSet', ON_DELETE, [pod]).unblock);
    expect(serving.key).not.toBe(idle.key);
    expect(serving.consequence).toContain('It is serving');
  });
});
