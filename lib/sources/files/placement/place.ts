import { handlerTypeOf } from '../../../model/probe/probe';
import { listOf, listSome } from '../../../model/text/format';
import { differencesOf } from './differences';
import type { Draft } from './draft';
import { goalOf, goalsOf, isReached, labelOf, sectionsOf, type Goal, type WantedChange } from './goal';
import { formatKey } from './key-tree';
import { placeGoal } from './place-goal';
import { postRenderPatch } from './post-render-patch';

// Where in a repository a change to a rendered container belongs. Every edit is proved by rendering and comparing.

export interface Placed {
  state: 'placed';
  /** With this change's edits too. `draft.files` has the texts, and nothing is written. */
  draft: Draft;
  /** What was edited: "probes.liveness.timeoutSeconds in values.yaml". Empty where the files had the values already. */
  places: string[];
  /** What else the edit changes, where no narrower one exists. A person must agree to these first. */
  sideEffects: string[];
  /** Offered in place of an edit with side effects, for a chart. */
  postRenderPatch: string | null;
}

export interface NotPlaced {
  state: 'not-placed';
  /** In whole sentences. */
  reason: string;
  postRenderPatch: string | null;
}

export type Placement = Placed | NotPlaced;

export function describeSideEffects(sideEffects: readonly string[]): string {
  return `The only edit that was found also changes ${listSome([...new Set(sideEffects)], 10)}.`;
}

function isChart({ rendering }: Goal): boolean {
  return 'layers' in rendering.target.source;
}

function whyNotFound(goal: Goal): string {
  const fields = differencesOf(goal.before, goal.after, goal.field).map(({ path }) => formatKey(path));
  const what = `${listOf(fields)} of container ${goal.container}`;
  return isChart(goal)
    ? `No key was found in the chart that can make this change to ${what}. Edit its template, or use a post-render patch.`
    : `No edit or patch was found in ${goal.rendering.target.environment} that can make this change to ${what}.`;
}

/**
 * Finds the edits for one change, on top of the draft. The `later` changes of its batch are not placed,
 * but an edit may serve them too, as one in a base does for all its overlays.
 */
export async function place(
  start: Draft,
  change: WantedChange,
  later: readonly WantedChange[] = [],
): Promise<Placement> {
  const open = goalsOf(start.renderings, [change]).filter((goal) => !isReached(goal));
  const patch = (): string | null => (open.some(isChart) ? postRenderPatch(open) : null);
  const refuse = (reason: string, offer: string | null = null): NotPlaced => ({
    state: 'not-placed',
    reason,
    postRenderPatch: offer,
  });
  const placed: Placed = { state: 'placed', draft: start, places: [], sideEffects: [], postRenderPatch: null };

  for (const wanted of sectionsOf(change)) {
    const goal = goalOf(placed.draft.renderings, wanted);
    if (!goal) return refuse(`These files give ${labelOf(change.object)} no container ${change.container}.`);
    if (isReached(goal)) continue;
    if (goal.section !== 'resources' && goal.after && !goal.before && !handlerTypeOf(goal.after))
      return refuse(`These files give container ${goal.container} no ${goal.section} to change.`);
    const found = await placeGoal(placed.draft, [goal, ...goalsOf(placed.draft.renderings, [change, ...later])]);
    if ('refusal' in found) return refuse(found.refusal ?? whyNotFound(goal), patch());
    placed.draft = found.draft;
    placed.places.push(...found.places);
    placed.sideEffects.push(...found.sideEffects);
  }
  return { ...placed, postRenderPatch: placed.sideEffects.length > 0 ? patch() : null };
}

/** Places the changes in turn. The draft leaves out each one with side effects, unless it is `agreed` to. */
export async function placeAll(
  start: Draft,
  changes: readonly WantedChange[],
  agreed: (change: WantedChange) => boolean = () => false,
): Promise<{ draft: Draft; placements: Placement[] }> {
  let draft = start;
  const placements: Placement[] = [];
  for (const [index, change] of changes.entries()) {
    const placement = await place(draft, change, changes.slice(index + 1));
    if (placement.state === 'placed' && (placement.sideEffects.length === 0 || agreed(change))) draft = placement.draft;
    placements.push(placement);
  }
  return { draft, placements };
}
