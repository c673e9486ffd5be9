import type { StoredBatch, StoredItem } from '../../history/batch-store';
import { isContainerStep, type StoredChange } from '../../history/stored-change';
import { isInPlace, type ItemState } from '../../model/api/batch';
import { isInProgress, mayBePartlyReverted } from '../../model/api/change';

import { isActive } from '../../model/kubernetes/records';
import { isManualRollout } from '../following/stall';
import { isPending } from '../transitions';
import { containersRestartedBy, regressionOf, type Cache, type Explanation } from './regression';

// Decides what a batch does next, from what is stored and what the cache shows.

/** An undo that takes longer to roll out no longer holds up the others. */
const MAX_UNDO_WAIT_MS = 2 * 60_000;

export interface ItemProgress {
  position: number;
  item: StoredItem;
  state: ItemState;
  change: StoredChange | undefined;
  undo: StoredChange | undefined;
}

export type BatchMove =
  { type: 'send'; items: ItemProgress[] } | { type: 'halt'; why: Explanation } | { type: 'finish' };

/** `changes` are the batch's own, newest first. */
export function progressOf({ items }: StoredBatch, changes: StoredChange[]): ItemProgress[] {
  const latest = (undos: boolean): Map<number | undefined, StoredChange> =>
    new Map(
      changes
        .flatMap((change) => (Boolean(change.undoes) === undos ? [[change.batch?.item, change] as const] : []))
        .reverse(),
    );
  const [applied, undos] = [latest(false), latest(true)];
  return items.map((item, position) => {
    const change = applied.get(position);
    const state = change?.state ?? (item.skipped === null ? 'waiting' : 'skipped');
    return { position, item, state, change, undo: undos.get(position) };
  });
}

/** A rollout that its own settings hold back may wait for days, and harms nothing meanwhile. */
function isBusy({ item, change }: ItemProgress, cache: Cache): boolean {
  if (!change || !isInProgress(change) || item.excused) return false;
  const [{ workload, container }] = item.edits;
  const rollout = cache.byName(workload, container)?.container.workload.record?.rollout;
  return !(change.state === 'stalled' && rollout && (isManualRollout(rollout) || rollout.hold));
}

/** Pods have run with it and stayed healthy, and none of their other containers is still on its way up. */
function isProof({ change, state }: ItemProgress, cache: Cache): boolean {
  if (
    !['settled', 'cured', 'worked-around', 'inconclusive'].includes(state) ||
    !change?.steps.some((step) => isContainerStep(step) && step.watch)
  )
    return false;
  const pods = containersRestartedBy(change.steps, cache).flatMap(({ container }) => container.workload.pods);
  return pods.every(({ record }) => record.ready || !isActive(record));
}

/** What someone accepts by going on with a batch, for each item that holds it up. */
export function obstacleIn(progress: ItemProgress, cache: Cache): Explanation | null {
  const { item, change, state } = progress;
  if (item.excused) return null;
  const stuck = state === 'stalled' && isBusy(progress, cache);
  return (
    regressionOf(item, change, cache) ??
    (stuck ? { detail: `${item.target.kind} ${item.target.name} is stalled. ${change?.detail}`, testRoutes: [] } : null)
  );
}

/** One at a time until one has proved safe, and then a few at a time, for as long as none gets worse. */
export function nextMove(all: ItemProgress[], atOnce: number, cache: Cache): BatchMove {
  for (const { item, change } of all) {
    const why = !item.excused && regressionOf(item, change, cache);
    if (why) return { type: 'halt', why };
  }
  const waiting = all.filter(({ state }) => state === 'waiting');
  const busy = all.filter((progress) => isBusy(progress, cache)).length;
  if (waiting.length === 0 && busy === 0) return { type: 'finish' };
  const proved =
    all.some((progress) => isProof(progress, cache)) || (busy === 0 && !waiting.some(({ item }) => item.hasPods));
  return { type: 'send', items: waiting.slice(0, Math.max(0, (proved ? atOnce : 1) - busy)) };
}

/** Those whose change an undo of the batch would undo: the failing first, and then the latest. */
export function undoable(all: ItemProgress[]): ItemProgress[] {
  const isFailing = ({ state }: ItemProgress): number => Number(state === 'not-cured');
  return all
    .filter(
      ({ state, change, undo }) =>
        (isInPlace(state) || (change && mayBePartlyReverted(change))) && !isPending(change) && !isPending(undo),
    )
    .sort((a, b) => isFailing(b) - isFailing(a) || b.position - a.position);
}

/** A few at a time. It waits for pods to be ready but not for proof, and never halts: it goes back to what was. */
export function nextUndoMove(all: ItemProgress[], atOnce: number, now: number): BatchMove {
  const due = undoable(all).filter(({ item }) => item.kept === null);
  if (due.length === 0 && !all.some(({ change, undo }) => isPending(change) || isPending(undo)))
    return { type: 'finish' };
  const rolling = all.filter(({ undo }) => undo?.state === 'rolling-out' && now - undo.createdAt < MAX_UNDO_WAIT_MS);
  return { type: 'send', items: due.slice(0, Math.max(0, atOnce - rolling.length)) };
}
