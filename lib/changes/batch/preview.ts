import type { StoredItem } from '../../history/batch-store';
import type { StoredChange } from '../../history/stored-change';
import { workloadKey } from '../../inventory/identity';
import type { Ensured } from '../../model/api/audit';
import type { SkippedContainer } from '../../model/api/batch';
import type { Destination } from '../../model/kubernetes/destination';
import { isProbedeckError } from '../../model/api/errors';
import { sameJson } from '../../model/collections/json';
import type { Actor, Viewer } from '../../model/api/people';
import type { ProbeEdits } from '../../model/probe/probe-edit';
import { groupBy, isSome, mapSome, type Some } from '../../model/collections/some';
import { podCountOf } from '../../owners/rollout-impact';
import { probesAction } from '../actions/probes/probes-action';
import { probesRequest, type ProbesRequest } from '../actions/probes/request';
import { summaryOf } from '../change-view';
import { destinationFor } from '../actions/probes/destination-for';
import { checkedEdits } from '../actions/probes/draft';
import type { ContainerLookup } from '../lookup';
import type { AssessedContainer } from '../lookup';
import type { WritePath, WritePathOptions } from '../write-path';
import type { BulkEdit } from './bulk-edits';
import { mapFew, refusalIn } from './failures';
import { problemOf, containersRestartedBy } from './regression';

interface Candidate {
  known: AssessedContainer;
  probes: ProbeEdits;
  baseRevision: string;
  destination: Destination;
}

interface Previewed {
  item: StoredItem;
  dryRun: StoredChange;
  pods: number;
}

export interface BatchPreview {
  /** In the order in which they should go. */
  items: Previewed[];
  skipped: SkippedContainer[];
}

function skipping({ container: { id, workload, spec } }: AssessedContainer, reason: string): SkippedContainer {
  const { namespace, name, file } = workload.ref;
  return { containerId: id, namespace, name: `${name} / ${spec.name}${file ? ` in ${file}` : ''}`, reason };
}

function candidateOf(known: AssessedContainer, { probes, skipped }: Ensured): Candidate | SkippedContainer {
  const { container } = known;
  if (!probes) return skipping(known, skipped);
  try {
    const destination = destinationFor(container, { probes });
    checkedEdits(destination, container.spec.probes, probes);
    return { known, probes, destination, baseRevision: container.revision };
  } catch (error) {
    return skipping(known, refusalIn(error));
  }
}

/** One setting of an operator's resource may hold the probes of many containers, and is written once. */
function oncePerDestination(candidates: Candidate[], skipped: SkippedContainer[]): Candidate[] {
  return groupBy(candidates, ({ destination }) => destination.id).map(([first, ...others]) => {
    const { name } = first.known.container.workload.ref;
    for (const { known, probes } of others) {
      const which = sameJson(probes, first.probes) ? 'that change covers both' : 'that workload gets different values';
      skipped.push(skipping(known, `It shares its setting with ${name}, and ${which}.`));
    }
    return first;
  });
}

function toItem(candidates: Some<Candidate>, dryRun: StoredChange, lookup: ContainerLookup): Previewed {
  const pods = podCountOf([candidates[0].known.container]);
  const edits = mapSome(candidates, ({ known: { container }, probes }) => ({
    workload: container.workload.ref,
    container: container.spec.name,
    revision: container.revision,
    probes,
  }));
  const { steps, alsoReaches, risks } = dryRun;
  const ailments = containersRestartedBy(steps, lookup).flatMap((known) => problemOf(known) ?? []);
  const initial = { alsoReaches, ailments, skipped: null, excused: false, kept: null };
  const item = { ...initial, target: steps[0].target, edits, summary: summaryOf(steps), risks, hasPods: pods > 0 };
  return { item, dryRun, pods };
}

/** The first should prove the most and risk the least: healthy, running, with nothing to confirm, and small. */
function safestFirst(a: Previewed, b: Previewed): number {
  const rank = ({ item: { hasPods, ailments, risks } }: Previewed): number =>
    4 * Number(!hasPods) + 2 * Number(ailments.length > 0) + Number(risks.length > 0);
  const [keyA, keyB] = [workloadKey(a.item.target), workloadKey(b.item.target)];
  return rank(a) - rank(b) || a.pods - b.pods || Number(keyA > keyB) - Number(keyA < keyB);
}

/** What the action would do to these containers, owner by owner, going by the cache alone. */
export function selectEdits(
  { lookup, auditor, tunings }: Pick<WritePathOptions, 'lookup' | 'auditor' | 'tunings'>,
  viewer: Viewer,
  containerIds: string[],
  action: BulkEdit,
): { owners: Some<Candidate>[]; skipped: SkippedContainer[] } {
  const all = [...new Set(containerIds)].map((containerId) => {
    try {
      const known = lookup.byId(viewer, containerId);
      return candidateOf(
        known,
        action.editsFor(known.container, auditor.findingsOf(known), tunings.tuningOf(known, viewer)),
      );
    } catch (error) {
      if (!isProbedeckError(error, 'not-found')) throw error;
      return { containerId, namespace: '', name: containerId, reason: error.message };
    }
  });
  const skipped = all.filter((each) => 'reason' in each);
  const candidates = oncePerDestination(
    all.filter((each) => 'known' in each),
    skipped,
  );

  return { owners: groupBy(candidates, ({ destination }) => workloadKey(destination.target)), skipped };
}

export function requestsOf(candidates: Some<Candidate>): Some<ProbesRequest> {
  return mapSome(candidates, ({ known, probes, baseRevision }) => probesRequest(known, { probes, baseRevision }));
}

/** Works out one change for each owner, and dry-runs them all. */
export async function previewBatch(
  options: WritePathOptions & { path: WritePath },
  actor: Actor,
  containerIds: string[],
  action: BulkEdit,
): Promise<BatchPreview> {
  const { path, lookup } = options;
  const { owners, skipped } = selectEdits(options, actor, containerIds, action);
  const items = await mapFew(owners, async (group) => {
    try {
      const dryRun = await path.submit(actor, { action: probesAction, requests: requestsOf(group) }, { dryRun: true });
      const changes = (candidate: Candidate): boolean =>
        dryRun.steps.some(({ destinationId }) => destinationId === candidate.destination.id);
      const [changed, same] = [group.filter(changes), group.filter((candidate) => !changes(candidate))];
      skipped.push(
        ...same.map(({ known }) => skipping(known, 'The probes already have these values: nothing to change.')),
      );
      return isSome(changed) ? [toItem(changed, dryRun, lookup)] : [];
    } catch (error) {
      skipped.push(...group.map(({ known }) => skipping(known, refusalIn(error))));
      return [];
    }
  });
  return { items: items.flat().sort(safestFirst), skipped };
}
