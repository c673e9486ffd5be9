import type { ChangeStore } from '../history/change-store';
import type { StoredChange, StoredStep } from '../history/stored-change';
import type { StepState } from '../model/change';

function withStepState([first, ...rest]: StoredChange['steps'], state: StepState): StoredChange['steps'] {
  const set = (step: StoredStep): StoredStep => ({ ...step, state });
  return [set(first), ...rest.map(set)];
}

export function markPending(change: StoredChange): StoredChange {
  const detail = 'Sent; the cluster has not answered yet.';
  return { ...change, state: 'rolling-out', detail, steps: withStepState(change.steps, 'pending') };
}

/** It gives up its idempotency key, so that the same request can be tried again. */
export function markFailed(change: StoredChange, detail: string): StoredChange {
  return { ...change, state: 'failed', detail, idempotency: null, steps: withStepState(change.steps, 'failed') };
}

/** An undo that was applied closes the change that it undoes, in the same transaction. */
export function recordApplied(store: ChangeStore, change: StoredChange, steps: StoredChange['steps']): StoredChange {
  const applied: StoredChange = { ...change, detail: steps[0].reach, steps: withStepState(steps, 'applied') };
  const undone = change.undoes === null ? undefined : store.get(change.undoes);
  if (undone)
    store.save(applied, {
      ...undone,
      state: 'undone',
      detail: `Undone by ${change.actor}.`,
      verdict: null,
      unblock: null,
      undoneBy: change.id,
    });
  else store.save(applied);
  return applied;
}
