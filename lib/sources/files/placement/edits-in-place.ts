import { isProbedeckError } from '../../../model/api/errors';
import type { Excerpt } from '../render/excerpt';
import { differencesOf } from './differences';
import { containerIn } from './goal';
import { keyAt, type KeyWrite } from './key-tree';
import { writesByMarkers } from './marker-search';
import type { Candidate } from './markers';
import type { Proposal, Search } from './search';

/** The first step of each write's path is the position of its excerpt. */
function editsOf(excerpts: readonly Excerpt[], writes: readonly KeyWrite[]): Proposal {
  return excerpts.flatMap((excerpt, index) => {
    const own = writes
      .filter(({ path }) => path[0] === index)
      .map(({ path, value }) => ({ path: path.slice(1), value }));
    return own.length > 0 ? { excerpt, writes: own } : [];
  });
}

/** Marks and edits what is written in the excerpts, of which the strongest comes first. */
export async function* editsInPlace(
  search: Search,
  excerpts: readonly Excerpt[],
  candidatesIn: (value: unknown) => Candidate[],
): AsyncGenerator<Proposal> {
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
  const candidates = tree.flatMap((value, index) =>
    candidatesIn(value).map(({ path, like }) => ({ path: [index, ...path], like })),
  );
  const container = containerIn(goal.rendering, goal);
  for await (const writes of writesByMarkers({ tree, container, render }, candidates, goal)) {
    // Taking a key out of a patch may bring back the value below it, which only a null removes.
    const removals = writes.filter(({ value }) => value === undefined);
    if (removals.every(({ path }) => keyAt(tree, path) !== undefined)) yield editsOf(excerpts, writes);
    const nulls = writes.map(({ path, value = null }) => ({ path, value }));
    if (removals.length > 0) yield editsOf(excerpts, nulls);
  }
}
