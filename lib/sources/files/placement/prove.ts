import { valueAt } from '../../../model/collections/json';
import { HANDLER_TYPES, type Probe } from '../../../model/probe/probe';
import { applyEdit } from '../../../model/probe/probe-edit';
import type { Changes } from '../render/checkout';
import type { Repository } from '../render/repository';
import type { Rendering, SourceObject } from '../render/target';
import { meanTheSame } from './differences';
import type { Draft, Place } from './draft';
import { containerIn, objectIn, type Goal } from './goal';
import { childOf, childrenOf } from './key-tree';
import { compareRenderings, describeDifference, unaskedPartsOf, type ObjectDifference } from './side-effects';

export interface Proof {
  draft: Draft;
  /** All else that the edit changes, or may change. */
  sideEffects: string[];
}

/** For each repository, whether a field differs between two renderings of the same files, as a random password does. */
const volatileFields = new WeakMap<Repository, Map<string, boolean>>();

async function withoutVolatile(draft: Draft, before: Rendering, all: ObjectDifference[]): Promise<ObjectDifference[]> {
  const { repository, texts } = draft;
  const isVolatile = volatileFields.get(repository) ?? new Map<string, boolean>();
  volatileFields.set(repository, isVolatile);
  const isChart = 'layers' in before.target.source;
  // After the edited rendering, so that a timestamp that has moved on in that has done so here too.
  const again = isChart && all.some(({ id }) => !isVolatile.has(id)) && (await repository.render(before.target, texts));
  if (again && !again.problem) {
    for (const { id } of compareRenderings(before, again)) isVolatile.set(id, true);
    for (const { id } of all) if (!isVolatile.has(id)) isVolatile.set(id, false);
  }
  return all.filter(({ id }) => !isVolatile.get(id));
}

/** A probe that a switch turns on may bring numbers of its own, which count as side effects. */
function hasWhatWasAsked(actual: Probe | null, { edit, field }: Goal): boolean {
  const handlers = HANDLER_TYPES.filter((handler) => actual?.[handler]);
  return handlers.length <= 1 && meanTheSame(applyEdit(actual, edit), actual, field);
}

/** A HelmRelease, say, or a ConfigMap of values. What a change to it comes to shows in the rendering that it makes. */
function isSourceOf(object: SourceObject, parent: Rendering, { target: { owner, source } }: Rendering): boolean {
  if (!owner || owner.object.target?.id !== parent.target.id) return false;
  if (objectIn(parent, owner.object) === object) return true;
  const texts = childrenOf(valueAt(object.entry.manifest, ['data'])).map(([, text]) => text);
  return 'values' in source && source.values.some((text) => texts.includes(text));
}

/**
 * Renders all that uses the edited places, and compares. Null unless the goal is reached and all still render.
 * A difference that another of the `goals` asks for is no side effect.
 */
export async function prove(
  draft: Draft,
  { texts, places }: { texts: Changes; places: readonly Place[] },
  goals: [Goal, ...Goal[]],
): Promise<Proof | null> {
  const [goal] = goals;
  const own = await draft.repository.render(goal.rendering.target, texts);
  const container = containerIn(own, goal);
  if (!own || !container || !hasWhatWasAsked(childOf(container, goal.section) ?? null, goal)) return null;

  const users = [...new Set([goal.rendering, ...places.flatMap((place) => draft.usersOf(place))])];
  const changed = new Map<Rendering, Rendering>();
  const compare = async (before: Rendering): Promise<string[] | null> => {
    const { target, problem, inputs } = before;
    const after = before === goal.rendering ? own : await draft.repository.render(target, texts);
    if (after) changed.set(before, after);
    const isRead = places.some(({ file }) => inputs.has(file));
    if (problem) return isRead ? [`perhaps ${target.environment}, which cannot be rendered`] : [];
    if (!after || after.problem) return null;
    const unasked = compareRenderings(before, after)
      .flatMap((difference) => unaskedPartsOf(difference, goals))
      .filter(({ object }) => !users.some((user) => isSourceOf(object, before, user)));
    return (await withoutVolatile(draft, before, unasked)).map(describeDifference);
  };
  const compared = await Promise.all(users.map(compare));
  if (!compared.every((each) => each !== null)) return null;
  return { draft: draft.with(texts, changed), sideEffects: compared.flat() };
}
