import type { Change, ChangeState, ChangeTarget, Risk } from './change';
import { countOf, sumOf } from '../text/format';

export const MAX_CONTAINERS_IN_A_BATCH = 1000;
export const DEFAULT_AT_ONCE = 3;
export const MAX_AT_ONCE = 20;

/** "halted" stopped by itself, because a workload got worse. "stopped" was asked to. */
export type BatchState =
  'previewed' | 'running' | 'halted' | 'stopped' | 'done' | 'undoing' | 'undone' | 'partly-undone';

export type ItemState = 'waiting' | 'skipped' | ChangeState;

/** One owner's part of a batch, which is one patch. */
export interface BatchItem {
  target: ChangeTarget;
  containerIds: string[];
  summary: string;
  state: ItemState;
  /** Why it was skipped or could not be undone, or else what its change's state rests on. */
  detail: string | null;
  risks: Risk[];
  /** Its dry run in a preview, and its change once that is sent. */
  change: Change | null;
  /** The change that undid it as part of the batch, which is followed like any other. */
  undo: Change | null;
}

/** A container that was selected, and gets no change. */
export interface SkippedContainer {
  containerId: string;
  namespace: string;
  /** "workload / container", and its file if it has one. */
  name: string;
  reason: string;
}

export interface BatchSummary {
  id: string;
  title: string;
  state: BatchState;
  detail: string | null;
  actor: string;
  /** Who last resumed it, and so sends the rest. */
  resumedBy: string | null;
  undoneBy: string | null;
  createdAt: string;
  atOnce: number;
  /** How many of its items are in each state. */
  counts: Partial<Record<ItemState, number>>;
}

export interface Batch extends BatchSummary {
  /** Stands for all that it would write, and all its risks. */
  revision: string;
  /** In the order in which they go. */
  items: BatchItem[];
  skipped: SkippedContainer[];
}

export interface BatchPage {
  batches: BatchSummary[];
  next: string | null;
}

/** Its change was applied, and is still in place as far as is known. */
export function isInPlace(state: ItemState): boolean {
  return !['waiting', 'skipped', 'previewed', 'failed', 'undone', 'reverted'].includes(state);
}

/** The states of an item that did not get the change, or is not healthy with it. */
export const NEEDS_A_LOOK: ItemState[] = ['not-cured', 'failed', 'stalled', 'skipped', 'reverted'];

/** An item's state, in the light of what became of its batch. */
export function itemStateIn(batch: BatchState, item: ItemState): ItemState | 'not-applied' | 'not-undone' {
  if (item === 'waiting' && batch !== 'running') return 'not-applied';
  return batch === 'partly-undone' && isInPlace(item) ? 'not-undone' : item;
}

export function countWhere(counts: BatchSummary['counts'], fits: (state: ItemState) => boolean): number {
  return sumOf(Object.entries(counts).map(([state, count]) => (fits(state as ItemState) ? count : 0)));
}

/** Null unless every workload has had its turn, and that went wrong for some. */
export function shortfallOf({ state, counts }: Pick<BatchSummary, 'state' | 'counts'>): {
  state: 'partly-done' | 'failed' | 'reverted';
  detail: string;
} | null {
  const wrong = countWhere(counts, (each) => NEEDS_A_LOOK.includes(each));
  if (state !== 'done' || wrong === 0) return null;
  const total = countWhere(counts, () => true);
  const unchanged = (counts.failed ?? 0) + (counts.skipped ?? 0);
  if (unchanged === total) return { state: 'failed', detail: 'No workload was changed.' };
  if (counts.reverted === total) return { state: 'reverted', detail: 'Every change was reverted.' };
  const what = unchanged === wrong ? 'could not be changed' : `${wrong === 1 ? 'needs' : 'need'} attention`;
  return { state: 'partly-done', detail: `${wrong} of ${countOf(total, 'workload')} ${what}.` };
}
