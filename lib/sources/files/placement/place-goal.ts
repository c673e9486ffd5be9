import { isProbedeckError } from '../../../model/api/errors';
import { listOf } from '../../../model/text/format';
import type { Changes } from '../render/checkout';
import { layersOf, type Draft, type Place } from './draft';
import type { Goal } from './goal';
import { helmProposals } from './helm/helm-proposals';
import { parameterProposals } from './helm/parameter-proposals';
import { COPIES_PRIVATE_VALUES, copiesPrivateValues } from './helm/private-values';
import { formatKey } from './key-tree';
import { kustomizeProposals } from './kustomize/kustomize-proposals';
import { prove, type Proof } from './prove';
import { Search, type Proposal } from './search';

export interface Found extends Proof {
  /** The file and the keys that were edited: "probes.liveness.timeoutSeconds in values.yaml". */
  places: string[];
}

export interface NotFound {
  /** Why a place that might have done could not be edited. */
  refusal: string | null;
}

async function* proposalsFor(search: Search): AsyncGenerator<Proposal> {
  const { source } = search.goal.rendering.target;
  yield* parameterProposals(search);
  try {
    if ('layers' in source) yield* helmProposals(search, source);
  } catch (error) {
    // The YAML in a string of the values cannot be edited.
    if (!isProbedeckError(error, 'locked')) throw error;
  }
  // A chart's objects may have patches too, from a post-renderer.
  yield* kustomizeProposals(search);
}

function describe({ draft, goal }: Search, proposal: Proposal): string[] {
  return proposal.map(({ excerpt, writes }) => {
    const name = draft.nameOf(excerpt.file);
    if (layersOf(goal.rendering.target).includes(excerpt))
      return `${listOf(writes.map(({ path }) => formatKey(path)))} in ${name}`;
    return excerpt.path.at(-1) === 'patches' ? `${name} (a new patch)` : name;
  });
}

/** The first edit that reaches the goal and changes nothing else, or failing that the one that changes least. */
export async function placeGoal(draft: Draft, goals: [Goal, ...Goal[]]): Promise<Found | NotFound> {
  const [goal, ...others] = goals;
  const search = new Search(draft, goal, others);
  const { source } = goal.rendering.target;
  const unseenUsers = (place: Place): string | [] =>
    search.reachOf(place) === 'unknown' ? `whatever else uses ${draft.nameOf(place.file)}` : [];
  const tried = new Set<string>();
  let [best, refusal]: [Found | null, string | null] = [null, null];
  for await (const proposal of proposalsFor(search)) {
    if (proposal.every(({ writes }) => writes.length === 0)) continue;
    if ('layers' in source && proposal.some((edit) => copiesPrivateValues(search, source, edit))) {
      refusal ??= COPIES_PRIVATE_VALUES;
      continue;
    }
    let texts: Changes;
    try {
      texts = draft.textsWith(proposal);
    } catch (error) {
      if (!isProbedeckError(error, 'locked')) throw error;
      refusal ??= error.message;
      continue;
    }
    const places = proposal.map(({ excerpt }) => excerpt);
    const key = JSON.stringify(places.map(({ file }) => [file, texts.get(file)]));
    const proof = !tried.has(key) && (await prove(draft, { texts, places }, goals));
    tried.add(key);
    if (!proof) continue;
    const sideEffects = [...new Set([...proof.sideEffects, ...places.flatMap(unseenUsers)])];
    if (!best || sideEffects.length < best.sideEffects.length)
      best = { ...proof, sideEffects, places: describe(search, proposal) };
    if (sideEffects.length === 0) break;
  }
  return best ?? { refusal };
}
