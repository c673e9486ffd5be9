import type { ChangeStore } from '../history/change-store';
import type { StoredChange } from '../history/stored-change';
import type { StepState } from '../model/change';
import { mapSome } from '../model/some';
import type { Source } from '../sources/source';

function withStepState(steps: StoredChange['steps'], state: StepState): StoredChange['steps'] {
  return mapSome(steps, (step) => ({ ...step, state }));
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
export function recordApplied(
  { source, store }: { source: Source; store: ChangeStore },
  change: StoredChange,
): StoredChange {
  const applied: StoredChange = {
    ...change,
    // A file has no pods to follow.
    state: source.status().kind === 'files' ? 'settled' : change.state,
    detail: change.steps[0].reach,
    steps: withStepState(change.steps, 'applied'),
  };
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
