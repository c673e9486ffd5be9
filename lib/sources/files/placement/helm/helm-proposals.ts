import { join } from 'node:path';
import { isJsonObject, sameJson, valueAt } from '../../../../model/collections/json';
import type { Excerpt } from '../../render/excerpt';
import type { Chart } from '../../render/target';
import { stepsOf } from '../differences';
import { childOf, isUnset, keyAt, withKeys, type KeyPath, type KeyWrite } from '../key-tree';
import { newPatches, patchHoldersOf } from '../kustomize/new-patch';
import { REACHES, type Proposal, type Search } from '../search';
import { valuesSearchFor } from './chart-values';
import { valuesWrites } from './values-search';

/** Helm merges mappings alone, so a layer needs all of a list or a text that changes. */
function overrides(before: unknown, after: unknown, path: KeyPath = []): KeyWrite[] {
  if (sameJson(before, after)) return [];
  if (!isJsonObject(before) || !isJsonObject(after) || isUnset(before)) return [{ path, value: after }];
  return stepsOf(before, after).flatMap((step) =>
    overrides(childOf(before, step), childOf(after, step), [...path, step]),
  );
}

/** A key that a weaker layer sets too is removed only by a null. */
function inLayer(excerpt: Excerpt, writes: KeyWrite[]): Proposal[] {
  const asNull = ({ path, value = null }: KeyWrite): KeyWrite => ({ path, value });
  const deleting = writes.map((write) => (keyAt(excerpt.value, write.path) === undefined ? asNull(write) : write));
  return [deleting, writes.map(asNull)].map((each) => [{ excerpt, writes: each }]);
}

/** For inline values that several environments share: a patch of the HelmRelease or Application in one of them. */
function inOwnersPatch({ draft, goal }: Search, writes: KeyWrite[]): { holder: Excerpt; proposals: Proposal[] }[] {
  const { owner } = goal.rendering.target;
  if (!owner) return [];
  const path = [...owner.path, ...(owner.kind === 'Application' ? ['helm', 'valuesObject'] : ['values'])];
  const nulls = writes.map(({ path: key, value = null }) => ({ path: key, value }));
  const after = withKeys(valueAt(owner.object.entry.manifest, path), nulls);
  return patchHoldersOf(draft, owner.object).map((holder) => ({
    holder,
    proposals: newPatches(holder, owner.object, path, after),
  }));
}

/**
 * Of layers with the same reach: one that sets the key already, then the strongest.
 * The chart's own comes last, since a release that is not in view may use it too.
 */
function layersFor({ layers, folder }: Chart, writes: KeyWrite[]): Excerpt[] {
  const scoreOf = ({ file, value }: Excerpt): number => {
    if (file === join(folder, 'values.yaml')) return 1;
    if (value === undefined) return 2;
    return writes.some(({ path }) => keyAt(value, path) !== undefined) ? 4 : 3;
  };
  return layers.toReversed().sort((a, b) => scoreOf(b) - scoreOf(a));
}

/** Each key that may reach the goal, in each layer of the values from the narrowest to the widest. */
export async function* helmProposals(search: Search, chart: Chart): AsyncGenerator<Proposal> {
  const values = await valuesSearchFor(search, chart);
  if (!values) return;
  for await (const found of valuesWrites(values, search.goal)) {
    const writes = overrides(values.chart.values, withKeys(values.chart.values, found));
    const places = [
      ...layersFor(chart, writes).map((holder) => ({ holder, proposals: inLayer(holder, writes) })),
      ...inOwnersPatch(search, writes),
    ];
    yield* REACHES.flatMap((reach) =>
      places.flatMap(({ holder, proposals }) => (search.reachOf(holder) === reach ? proposals : [])),
    );
  }
}
