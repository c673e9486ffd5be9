import { LRUCache } from 'lru-cache';
import { ProbedeckError } from '../../../model/api/errors';
import { sameJson, valueAt, type FieldPath } from '../../../model/collections/json';
import type { TextEdit } from '../../../model/files/text-edit';
import type { Manifest } from '../../../model/kubernetes/manifest';
import { everyContainer } from '../../../model/kubernetes/records';
import { PROBE_TYPES, probeKey, type Probe } from '../../../model/probe/probe';
import { applyEdit, editBetween } from '../../../model/probe/probe-edit';
import { patchFields, type PatchOperation } from '../../../owners/field-patch';
import type { PatchOptions, PatchResult } from '../../source';
import type { FileSet } from '../file-set';
import type { IndexedObject } from '../indexes/object-index';
import { Draft } from '../placement/draft';
import { containerPathOf, goalsOf, type WantedChange } from '../placement/goal';
import { describeSideEffects, placeAll, type Placed } from '../placement/place';
import { restore } from '../placement/restore';
import type { RenderedFrom } from '../render/rendered-from';
import type { Repository } from '../render/repository';
import type { SourceObject } from '../render/target';
import { applyPatch } from './apply-patch';
import { rewritesOf } from './draft-rewrites';
import { textEditOf, warningsWithout, wholeOf } from './text-edits';
import { expectWritable, replaceFiles } from './write-file';

type Outcome = Pick<Placed, 'draft' | 'places' | 'sideEffects'> & { warnings: string[] };

function changesTo(object: SourceObject, { manifest, record }: IndexedObject, after: Manifest): WantedChange[] {
  const containers = record.type === 'workload' ? everyContainer(record.template) : [];
  return containers.flatMap(({ name }) => {
    const path: FieldPath = containerPathOf(object, name) ?? [];
    const edits = PROBE_TYPES.flatMap((type) => {
      const [from = null, to = null] = [manifest, after].map(
        (each) => valueAt(each, [...path, probeKey(type)]) as Probe,
      );
      return sameJson(from, to) ? [] : [[type, editBetween(from, to)] as const];
    });
    return edits.length > 0 ? { object, container: name, probes: Object.fromEntries(edits) } : [];
  });
}

async function placeOrThrow(start: Draft, changes: WantedChange[]): Promise<Omit<Outcome, 'warnings'>> {
  const { draft, placements } = await placeAll(start, changes, () => true);
  const placed = placements.map((placement) => {
    if (placement.state === 'placed') return placement;
    throw new ProbedeckError('locked', placement.reason, { snippet: placement.postRenderPatch ?? undefined });
  });
  return {
    draft,
    places: placed.flatMap(({ places }) => places),
    sideEffects: placed.flatMap(({ sideEffects }) => sideEffects),
  };
}

/** An undo puts the old text back, unless that has side effects and some other edit has fewer. */
async function outcomeOf(start: Draft, changes: WantedChange[], restores: TextEdit[]): Promise<Outcome> {
  const proof = await restore(start, restores, changes);
  const restored = proof && { ...proof, places: proof.draft.files.map(({ name }) => name), warnings: [] };
  if (restored?.sideEffects.length === 0) return restored;
  const placed = { ...(await placeOrThrow(start, changes)), warnings: warningsWithout(restores) };
  return restored && restored.sideEffects.length <= placed.sideEffects.length ? restored : placed;
}

/** Patches a workload that a chart or a kustomization makes, by editing the files that it is made from. */
export class RenderedWriter {
  readonly #files: FileSet;
  /** A patch is previewed, tried and then made, and is searched for once. Any change on disk makes a new repository. */
  readonly #outcomes = new WeakMap<Repository, LRUCache<string, Outcome>>();

  constructor(files: FileSet) {
    this.#files = files;
  }

  async patch(
    indexed: IndexedObject,
    { repository, objects }: RenderedFrom,
    operations: PatchOperation[],
    { dryRun, restores = [] }: PatchOptions,
  ): Promise<PatchResult> {
    const object = objects.get(indexed.entry) as SourceObject;
    const changes = changesTo(object, indexed, applyPatch(indexed.manifest, operations));
    const known = this.#outcomes.get(repository) ?? new LRUCache({ max: 20 });
    const key = JSON.stringify([operations, restores]);
    const outcome = known.get(key) ?? (await outcomeOf(Draft.of(repository), changes, restores));
    this.#outcomes.set(repository, known.set(key, outcome));

    const { draft, places, sideEffects, warnings } = outcome;
    const rewrites = await rewritesOf(draft, this.#files);
    for (const { before } of rewrites) await expectWritable(before);
    if (!dryRun) {
      await replaceFiles(rewrites);
      await this.#files.refresh();
    }
    const rendered = goalsOf(draft.renderings, changes).map(({ path, section, before }) => ({
      part: section,
      path: [...path, section],
      // Without its nulls, as an object is read.
      value: applyEdit(null, before ?? null),
    }));
    return {
      manifest: patchFields(indexed.manifest, rendered).result,
      warnings,
      textEdits: rewrites.map(({ before, after }) => textEditOf(before, after, wholeOf(before))),
      placement: { places, sideEffects: sideEffects.length > 0 ? describeSideEffects(sideEffects) : null },
    };
  }
}
