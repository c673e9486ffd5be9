import type { StoredItem } from '../../history/batch-store';
import type { StoredChange } from '../../history/stored-change';
import { workloadKey } from '../../inventory/identity';
import type { SkippedContainer } from '../../model/api/batch';
import type { Destination } from '../../model/kubernetes/destination';
import { isProbedeckError } from '../../model/api/errors';
import { sameJson } from '../../model/collections/json';
import type { Actor, Viewer } from '../../model/api/people';
import type { ProbeEdits } from '../../model/probe/probe-edit';
import { groupBy, isSome, mapSome, type Some } from '../../model/collections/some';
import { podCountOf } from '../../owners/rollout-impact';
import { summaryOf } from '../change-view';
import { destinationFor } from '../destination-for';
import { checkedEdits } from '../intent';
import type { FindingLookup, Lookup } from '../lookup';
import type { Known } from '../plan';
import type { WritePath, WritePathOptions } from '../write-path';
import type { Action } from './actions';
import { mapFew, refusalIn } from './attempts';
import { ailmentOf, containersRestartedBy } from './worsening';

interface Candidate {
  known: Known;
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

function skipping({ container: { id, workload, spec } }: Known, reason: string): SkippedContainer {
  const { namespace, name, file } = workload.ref;
  return { containerId: id, namespace, name: `${name} / ${spec.name}${file ? ` in ${file}` : ''}`, reason };
}

function candidateOf(known: Known, action: Action, auditor: FindingLookup): Candidate | SkippedContainer {
  const { container } = known;
  const { probes, skipped } = action.editsFor(container, auditor.findingsOf(known));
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
function oncePerSite(candidates: Candidate[], skipped: SkippedContainer[]): Candidate[] {
  return groupBy(candidates, ({ destination }) => destination.site).map(([first, ...others]) => {
    const { name } = first.known.container.workload.ref;
    for (const { known, probes } of others) {
      const which = sameJson(probes, first.probes) ? 'covers it too' : 'it would contradict';
      skipped.push(skipping(known, `It shares its setting with ${name}, whose change ${which}.`));
    }
    return first;
  });
}

function toItem(candidates: Some<Candidate>, dryRun: StoredChange, lookup: Lookup): Previewed {
  const pods = podCountOf([candidates[0].known.container]);
  const edits = mapSome(candidates, ({ known: { container }, probes }) => ({
    workload: container.workload.ref,
    container: container.spec.name,
    revision: container.revision,
    probes,
  }));
  const { steps, risks, alsoReaches } = dryRun;
  const ailments = containersRestartedBy(steps, lookup).flatMap((known) => ailmentOf(known) ?? []);
  const standing = { alsoReaches, ailments, skipped: null, excused: false, kept: null };
  const item = { ...standing, target: steps[0].target, edits, summary: summaryOf(steps), risks, hasPods: pods > 0 };
  return { item, dryRun, pods };
}

/** The first should prove the most and risk the least: well, running, with nothing to confirm, and small. */
function safestFirst(a: Previewed, b: Previewed): number {
  const rank = ({ item: { hasPods, ailments, risks } }: Previewed): number =>
    4 * Number(!hasPods) + 2 * Number(ailments.length > 0) + Number(risks.length > 0);
  const [keyA, keyB] = [workloadKey(a.item.target), workloadKey(b.item.target)];
  return rank(a) - rank(b) || a.pods - b.pods || Number(keyA > keyB) - Number(keyA < keyB);
}

/** What the action would do to these containers, owner by owner, going by the cache alone. */
export function selectEdits(
  { lookup, auditor }: Pick<WritePathOptions, 'lookup' | 'auditor'>,
  viewer: Viewer,
  containerIds: string[],
  action: Action,
): { owners: Some<Candidate>[]; skipped: SkippedContainer[] } {
  const all = [...new Set(containerIds)].map((containerId) => {
    try {
      return candidateOf(lookup.byId(viewer, containerId), action, auditor);
    } catch (error) {
      if (!isProbedeckError(error, 'not-found')) throw error;
      return { containerId, namespace: '', name: containerId, reason: error.message };
    }
  });
  const skipped = all.filter((each) => 'reason' in each);
  const candidates = oncePerSite(
    all.filter((each) => 'known' in each),
    skipped,
  );

  return { owners: groupBy(candidates, ({ destination }) => workloadKey(destination.target)), skipped };
}

/** Works out one change for each owner, and dry-runs them all. */
export async function previewBatch(
  { path, lookup, auditor }: WritePathOptions & { path: WritePath },
  actor: Actor,
  containerIds: string[],
  action: Action,
): Promise<BatchPreview> {
  const { owners, skipped } = selectEdits({ lookup, auditor }, actor, containerIds, action);
  const items = await mapFew(owners, async (group) => {
    try {
      const dryRun = await path.edit(actor, group, { dryRun: true });
      const changes = (candidate: Candidate): boolean =>
        dryRun.steps.some(({ site }) => site === candidate.destination.site);
      const [changed, same] = [group.filter(changes), group.filter((candidate) => !changes(candidate))];
      skipped.push(
        ...same.map(({ known }) => skipping(known, 'The probes are set that way already: nothing to change.')),
      );
      return isSome(changed) ? [toItem(changed, dryRun, lookup)] : [];
    } catch (error) {
      skipped.push(...group.map(({ known }) => skipping(known, refusalIn(error))));
      return [];
    }
  });
  return { items: items.flat().sort(safestFirst), skipped };
}
