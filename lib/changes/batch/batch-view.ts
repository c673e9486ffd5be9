import type { StoredBatch } from '../../history/batch-store';
import { containerId } from '../../inventory/identity';
import { isInPlace, type Batch, type BatchItem, type BatchSummary } from '../../model/batch';
import { isoTime } from '../../model/format';
import { viewChange, viewRef } from '../change-view';
import { hashOf } from '../request-hash';
import type { Progress } from './pacing';

export function revisionOfBatch({ items }: Pick<StoredBatch, 'items'>): string {
  const parts = items.map(({ edits, risks }) =>
    hashOf([
      edits.map(({ container, revision, probes }) => [container, revision, probes]),
      risks.map(({ code }) => code),
    ]),
  );
  // Their order follows the workloads' health, which is no reason to look again.
  return hashOf(parts.sort()).slice(0, 20);
}

function viewItem(sourceKey: string, { item, state, change, undo }: Progress): BatchItem {
  const kept = item.kept !== null && isInPlace(state) ? `Not undone. ${item.kept}` : null;
  return {
    target: viewRef(item.target),
    containerIds: item.edits.map(({ workload, container }) => containerId(sourceKey, workload, container)),
    summary: item.summary,
    state,
    detail: kept ?? change?.detail ?? item.skipped,
    risks: item.risks,
    change: change ? viewChange(sourceKey, change) : null,
    undo: undo ? viewChange(sourceKey, undo) : null,
  };
}

export function viewSummary(batch: StoredBatch, all: Progress[]): BatchSummary {
  const { id, title, state, detail, actor, createdAt, atOnce } = batch;
  const counts: BatchSummary['counts'] = {};
  for (const progress of all) counts[progress.state] = (counts[progress.state] ?? 0) + 1;
  return { id, title, state, detail, actor, createdAt: isoTime(createdAt), atOnce, counts };
}

/** A batch as the routes serve it, masked. */
export function viewBatch(sourceKey: string, batch: StoredBatch, all: Progress[]): Batch {
  return {
    ...viewSummary(batch, all),
    revision: revisionOfBatch(batch),
    items: all.map((progress) => viewItem(sourceKey, progress)),
    skipped: batch.skipped,
  };
}
