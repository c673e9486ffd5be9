import { isProbedeckError } from '../../../../model/api/errors';
import type { Excerpt } from '../../render/excerpt';
import { differencesOf } from '../differences';
import { containerIn } from '../goal';
import { keyAt, type KeyWrite } from '../key-tree';
import { writesByMarkers } from '../marker-search';
import { REACHES, type Proposal, type Search } from '../search';
import { candidatesIn } from './file-candidates';
import { newPatches, patchHoldersOf } from './new-patch';

/** The first step of each write's path is the position of its excerpt. */
function editsOf(excerpts: readonly Excerpt[], writes: readonly KeyWrite[]): Proposal {
  return excerpts.flatMap((excerpt, index) => {
    const own = writes
      .filter(({ path }) => path[0] === index)
      .map(({ path, value }) => ({ path: path.slice(1), value }));
    return own.length > 0 ? { excerpt, writes: own } : [];
  });
}

/** In the manifest or the patches that make the object today. The strongest of them comes first. */
async function* inPlace(search: Search, excerpts: readonly Excerpt[]): AsyncGenerator<Proposal> {
  const { draft, goal } = search;
  const tree = excerpts.map(({ value }) => value);
  const render = (marked: unknown): Promise<unknown> =>
    search.limited(async () => {
      const writes = differencesOf(tree, marked).map(({ path, after }) => ({ path, value: after }));
      try {
        const texts = draft.textsWith(editsOf(excerpts, writes));
        return containerIn(await draft.repository.render(goal.rendering.target, texts), goal);
      } catch (error) {
        if (isProbedeckError(error, 'locked')) return null;
        throw error;
      }
    });
  const candidates = tree.flatMap((value, index) => candidatesIn(value, goal, [index]));
  const container = containerIn(goal.rendering, goal);
  for await (const writes of writesByMarkers({ tree, container, render }, candidates, goal)) {
    // Taking a key out of a patch may bring back the value below it, which only a null removes.
    const removals = writes.filter(({ value }) => value === undefined);
    if (removals.every(({ path }) => keyAt(tree, path) !== undefined)) yield editsOf(excerpts, writes);
    const nulls = writes.map(({ path, value = null }) => ({ path, value }));
    if (removals.length > 0) yield editsOf(excerpts, nulls);
  }
}

/** From the narrowest place to the widest: an edit of what is written there, and then a new patch. */
export async function* kustomizeProposals(search: Search): AsyncGenerator<Proposal> {
  const { draft, goal } = search;
  const excerpts = goal.object.excerpts.toReversed();
  const holders = patchHoldersOf(draft, goal.object);
  for (const reach of REACHES) {
    const isHere = (excerpt: Excerpt): boolean => search.reachOf(excerpt) === reach;
    if (excerpts.some(isHere)) yield* inPlace(search, excerpts.filter(isHere));
    for (const holder of holders.filter(isHere))
      yield* newPatches(holder, goal.object, [...goal.path, goal.section], goal.after);
  }
}
