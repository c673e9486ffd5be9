import { describe, expect, it } from 'vitest';
import { CLUSTER, storedChange } from '@/fixtures/changes';
import { containerOf, NOW } from '@/fixtures/scenes';
import { ChangeStore } from '../../history/change-store';
import { openScratchDatabase } from '../../history/database';
import { Follower } from './follower';

/** `meanwhile` runs between the follower's read of the change and its write. Its destination has workloads in `namespaces`. */
async function afterFollowing({ meanwhile = () => {}, change = storedChange(), namespaces = [] } = {}) {
  const store = new ChangeStore(openScratchDatabase());
  store.save(change);
  const container = containerOf({ app: { livenessProbe: change.steps[0].after.liveness }, pods: [] });
  const source = {
    writer: {},
    identity: () => CLUSTER,
    now: () => NOW,
    status: () => ({ state: 'live' }),
    seesEvents: () => true,
  };
  const { workload } = container;
  const alike = (namespace) => ({
    ...container,
    id: namespace,
    workload: { ...workload, ref: { ...workload.ref, namespace } },
  });
  const lookup = {
    byName: () => (meanwhile(store, change), { container }),
    atDestination: () => namespaces.map(alike),
  };
  await new Follower({
    source,
    store,
    lookup,
    isSending: () => false,
    isFollowedElsewhere: () => false,
    onChange: () => {},
  }).follow();
  return store.get(change.id);
}

describe('Follower', () => {
  it('does not write over what another server saved after it looked', async () => {
    expect((await afterFollowing()).state).toBe('settled');
    const meanwhile = (store, change) => store.save({ ...change, state: 'undone' });
    expect((await afterFollowing({ meanwhile })).state).toBe('undone');
  });

  it('records each namespace that its outcome rests on, also one that the setting came to cover later', async () => {
    const change = storedChange({ operator: 'Fleet' }, { alsoReaches: ['emptied'] });
    expect((await afterFollowing({ change, namespaces: ['shop', 'bank'] })).alsoReaches).toEqual(['emptied', 'bank']);
  });
});
