import type { StoredBatch } from '../../history/batch-store';
import type { StoredChange } from '../../history/stored-change';
import { containerId } from '../../inventory/identity';
import { isInPlace, shortfallOf, type Batch, type BatchItem, type BatchSummary } from '../../model/api/batch';
import type { Change } from '../../model/api/change';
import { isoTime } from '../../model/text/format';
import type { Viewer } from '../../model/api/people';
import { viewChange, viewRef } from '../change-view';
import { hashOf } from '../request-hash';
import { namespacesOfBatch, seesReachOf, seesVerdicts } from '../visibility';
import type { ItemProgress } from './pacing';
import { describeWorsening, withoutVerdict, type Explanation } from './regression';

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

export function wordedFor(viewer: Viewer, batch: StoredBatch, { detail, testRoutes }: Explanation): string {
  return seesVerdicts(viewer, namespacesOfBatch(batch), { mayBlameNode: true, testRoutes })
    ? detail
    : withoutVerdict(detail);
}

function viewItem(sourceKey: string, viewer: Viewer, { item, state, change: stored, undo }: ItemProgress): BatchItem {
  // A change may have come to reach further than its batch did at the preview.
  const shown = (each: StoredChange | undefined): Change | null =>
    each && seesReachOf(viewer, each) ? viewChange(sourceKey, viewer, each) : null;
  const change = shown(stored);
  const kept = item.kept !== null && isInPlace(state) ? `Not undone. ${item.kept}` : null;
  return {
    target: viewRef(item.target),
    containerIds: item.edits.map(({ workload, container }) => containerId(sourceKey, workload, container)),
    summary: item.summary,
    state,
    detail: kept ?? change?.detail ?? item.skipped,
    risks: item.risks,
    change,
    undo: shown(undo),
  };
}

/** The reason for a halt describes a failure in the present, which ends when that one change is undone. */
function describeUndoneHalt({ state, detail }: StoredBatch, all: ItemProgress[]): string | null {
  if (state !== 'halted') return null;
  const lead = all
    .filter((progress) => progress.state === 'undone')
    .map(({ item }) => describeWorsening(item.target))
    .find((each) => detail?.startsWith(each));
  return lead ? `${lead} Its change was undone.` : null;
}

export function viewSummary(viewer: Viewer, batch: StoredBatch, all: ItemProgress[]): BatchSummary {
  const { id, title, state, actor, resumeActor: resumedBy, undoActor: undoneBy, createdAt, atOnce } = batch;
  const counts: BatchSummary['counts'] = {};
  for (const progress of all) counts[progress.state] = (counts[progress.state] ?? 0) + 1;
  const detail =
    shortfallOf({ state, counts })?.detail ??
    describeUndoneHalt(batch, all) ??
    (batch.detail && wordedFor(viewer, batch, { ...batch, detail: batch.detail }));
  return { id, title, state, detail, actor, resumedBy, undoneBy, createdAt: isoTime(createdAt), atOnce, counts };
}

/** A batch as the routes serve it, masked. */
export function viewBatch(sourceKey: string, viewer: Viewer, batch: StoredBatch, all: ItemProgress[]): Batch {
  return {
    ...viewSummary(viewer, batch, all),
    revision: revisionOfBatch(batch),
    items: all.map((progress) => viewItem(sourceKey, viewer, progress)),
    // One with no namespace is an id that was not found.
    skipped: batch.skipped.filter(({ namespace }) => !namespace || viewer.canSee(namespace)),
  };
}
