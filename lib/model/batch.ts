import type { Change, ChangeState, ChangeTarget, Risk } from './change';
import { sumOf } from './format';

export const MOST_CONTAINERS_IN_A_BATCH = 1000;
export const DEFAULT_AT_ONCE = 3;
export const MOST_AT_ONCE = 20;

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
  /** "workload / container" */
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

export function countWhere(counts: BatchSummary['counts'], fits: (state: ItemState) => boolean): number {
  return sumOf(Object.entries(counts).map(([state, count]) => (fits(state as ItemState) ? count : 0)));
}
