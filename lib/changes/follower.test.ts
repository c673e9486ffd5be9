import { describe, expect, it } from 'vitest';
import { CLUSTER, storedChange } from '@/fixtures/changes';
import { containerOf, NOW } from '@/fixtures/scenes';
import { ChangeStore } from '../history/change-store';
import { openScratchDatabase } from '../history/database';
import { Follower } from './follower';

/** `meanwhile` runs between the follower's read of the change and its write. */
async function stateAfterFollowing(meanwhile) {
  const store = new ChangeStore(openScratchDatabase());
  const change = storedChange();
  store.save(change);
  const container = containerOf({ app: { livenessProbe: change.steps[0].after.liveness }, pods: [] });
  const source = {
    writer: {},
    identity: () => CLUSTER,
    now: () => NOW,
    status: () => ({ state: 'live' }),
    seesEvents: () => true,
  };
  const lookup = { byName: () => (meanwhile(store, change), { container }) };
  await new Follower({ source, store, lookup, isSending: () => false, onChange: () => {} }).follow();
  return store.get(change.id).state;
}

describe('Follower', () => {
  it('does not write over what another server saved after it looked', async () => {
    expect(await stateAfterFollowing(() => {})).toBe('settled');
    expect(await stateAfterFollowing((store, change) => store.save({ ...change, state: 'undone' }))).toBe('undone');
  });
});
