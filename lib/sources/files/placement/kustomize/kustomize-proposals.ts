import type { Excerpt } from '../../render/excerpt';
import { editsInPlace } from '../edits-in-place';
import { REACHES, type Proposal, type Search } from '../search';
import { candidatesIn } from './file-candidates';
import { newPatches, patchHoldersOf } from './new-patch';

/** From the narrowest place to the widest: an edit of what is written there, and then a new patch. */
export async function* kustomizeProposals(search: Search): AsyncGenerator<Proposal> {
  const { draft, goal } = search;
  const excerpts = goal.object.excerpts.toReversed();
  const holders = patchHoldersOf(draft, goal.object);
  for (const reach of REACHES) {
    const isHere = (excerpt: Excerpt): boolean => search.reachOf(excerpt) === reach;
    yield* editsInPlace(search, excerpts.filter(isHere), (value) => candidatesIn(value, goal));
    for (const holder of holders.filter(isHere))
      yield* newPatches(holder, goal.object, [...goal.path, goal.section], goal.after);
  }
}
