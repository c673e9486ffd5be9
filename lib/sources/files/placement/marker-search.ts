import { assign, type FieldGoal } from './assign';
import { isUnset, keyAt, startsWith, withKeys, type KeyWrite } from './key-tree';
import { findBindings, type Binding, type Candidate, type RenderContainer } from './markers';

/** A key that wins a field may hide a narrower one, which shows once the first is left unmarked. */
const ROUNDS = 2;

export interface MarkerSearch {
  tree: unknown;
  /** The container as the tree renders it. */
  container: unknown;
  render: RenderContainer;
}

/** A block that was empty may take the place of the template's own, and must then hold all of it. */
function withoutReplaced(tree: unknown, bindings: Binding[], goal: FieldGoal): FieldGoal | [] {
  const replaced = bindings
    .filter(({ isBlock, key, field }) => isBlock && isUnset(keyAt(tree, key)) && startsWith(field, goal.field))
    .map(({ field }) => ({ path: field.slice(goal.field.length), value: undefined }));
  return replaced.length > 0 ? { ...goal, before: withKeys(goal.before, replaced) } : [];
}

/** Writes to some of the candidates that may reach the goal, the likeliest first. None is proved yet. */
export async function* writesByMarkers(
  { tree, container, render }: MarkerSearch,
  candidates: readonly Candidate[],
  goal: FieldGoal,
): AsyncGenerator<KeyWrite[]> {
  let left = candidates;
  for (let round = 0; round < ROUNDS; round++) {
    const bindings = await findBindings(tree, left, { unmarked: container, render });
    const found = [goal, withoutReplaced(tree, bindings, goal)]
      .flat()
      .map((each) => assign(tree, bindings, each))
      .filter((writes) => writes !== null);
    for (const writes of found) yield writes.map(({ path, value }) => ({ path, value }));
    const used = new Set(found.flat().map(({ binding }) => binding.key));
    if (used.size === 0) return;
    left = left.filter(({ path }) => !used.has(path));
  }
}
