import type { ChangeStore } from '../history/change-store';
import { ACTION_WORDS } from '../model/api/action-words';
import type { StoredChange } from '../history/stored-change';
import { isInProgress, type StepState } from '../model/api/change';
import { mapSome } from '../model/collections/some';
import type { Source } from '../sources/source';

function withStepState(steps: StoredChange['steps'], state: StepState): StoredChange['steps'] {
  return mapSome(steps, (step) => ({ ...step, state }));
}

export function isPending(change: StoredChange | undefined): boolean {
  return change?.steps[0].state === 'pending' && isInProgress(change);
}

export function withWarning(change: StoredChange, warning: string | null): StoredChange {
  return warning ? { ...change, warnings: [...change.warnings, warning] } : change;
}

export function markPending(change: StoredChange): StoredChange {
  const detail = 'Sent. The cluster has not responded yet.';
  return { ...change, state: 'rolling-out', detail, steps: withStepState(change.steps, 'pending') };
}

/** It gives up its idempotency key, so that the same request can be tried again. */
export function markFailed(change: StoredChange, detail: string): StoredChange {
  return { ...change, state: 'failed', detail, idempotency: null, steps: withStepState(change.steps, 'failed') };
}

export function markApplied(source: Source, change: StoredChange): StoredChange {
  return {
    ...change,
    // A file has no pods to follow.
    state: source.status().kind === 'files' ? 'settled' : change.state,
    detail: change.steps[0].reach,
    steps: withStepState(change.steps, 'applied'),
  };
}

export function markSuperseded(
  change: StoredChange,
  detail = ACTION_WORDS[change.steps[0].action].superseded,
): StoredChange {
  return { ...change, state: 'superseded', detail, verdict: null, unblock: null };
}

export function markUndone(change: StoredChange, { id, actor }: StoredChange): StoredChange {
  return { ...change, state: 'undone', detail: `Undone by ${actor}.`, verdict: null, unblock: null, undoneBy: id };
}

/**
 * An undo that was applied closes the change that it undoes, in the same transaction.
 * False where it was recorded as applied already, and may have moved on since.
 */
export function recordApplied(store: ChangeStore, applied: StoredChange): boolean {
  return store.atomically(() => {
    if (store.get(applied.id)?.steps[0].state === 'applied') return false;
    store.save(applied);
    if (applied.undoes !== null) store.update(applied.undoes, (change) => markUndone(change, applied));
    return true;
  });
}
