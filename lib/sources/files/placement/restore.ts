import type { TextEdit } from '../../../model/files/text-edit';
import { isSome } from '../../../model/collections/some';
import { textsWithout, wholeOf } from '../write/text-edits';
import type { Draft } from './draft';
import { goalsOf, isReached, type WantedChange } from './goal';
import { prove, type Proof } from './prove';

/** Puts back the text that earlier edits replaced. Null unless the changes, which undo them, then come true. */
export async function restore(
  draft: Draft,
  edits: readonly TextEdit[],
  changes: readonly WantedChange[],
): Promise<Proof | null> {
  const goals = goalsOf(draft.renderings, changes);
  const places = edits.map(({ path }) => ({ file: path }));
  // A file that was moved, or is no longer used, is not read.
  const isUsed = places.every((place) => draft.usersOf(place).length > 0);
  if (!isSome(goals) || edits.length === 0 || !isUsed) return null;
  const ways = edits.map((edit) => {
    const text = draft.textOf(edit.path);
    return { path: edit.path, texts: textsWithout(edit, text, wholeOf({ text })) };
  });
  if (ways.some(({ texts }) => texts.length === 0)) return null;
  for (const way of ways.some(({ texts }) => texts.length > 1) ? [0, -1] : [0]) {
    const texts = new Map(ways.map(({ path, texts: all }) => [path, all.at(way) ?? '']));
    const proof = await prove(draft, { texts, places }, goals);
    if (proof && goalsOf(proof.draft.renderings, changes).every(isReached)) return proof;
  }
  return null;
}
