import type { ChangeStore } from '../history/change-store';
import type { StoredChange, StoredStep } from '../history/stored-change';
import { sameJson } from '../model/json';
import { isSome, mapSome } from '../model/some';
import type { Source } from '../sources/source';
import type { Lookup } from './lookup';
import { outcomeOf, overallOutcome, type Observation } from './outcome';
import type { ReadBack } from './read-back';

const READ_BACK_EVERY_MS = 10_000;
/** A change that was not cured may yet come right, once a dependency is back or a slow start ends. */
const SECOND_CHANCE_MS = 60 * 60_000;

export interface FollowerOptions {
  source: Source;
  store: ChangeStore;
  lookup: Lookup;
  readBack: ReadBack;
  /** Whether this process is still waiting for the answer to the change's patch. */
  isSending(changeId: string): boolean;
  onChange(namespaces: string[]): void;
}

/** A setting may come to cover another namespace, whose pods the outcome then tells of. */
function reachOf({ steps, alsoReaches }: StoredChange, observations: (Observation | null)[]): string[] {
  const observed = observations.flatMap((each) => each?.containers ?? []).map(({ workload }) => workload.ref.namespace);
  return [...new Set([...alsoReaches, ...observed])].filter((namespace) => namespace !== steps[0].target.namespace);
}

/** Takes every unfinished change to its outcome. All it knows is in the store, so it goes on after a restart. */
export class Follower {
  readonly #options: FollowerOptions;
  #readBackAt = 0;

  constructor(options: FollowerOptions) {
    this.#options = options;
  }

  followed(): StoredChange[] {
    const { source, store } = this.#options;
    const cluster = source.identity();
    return cluster ? store.followed(cluster, source.now() - SECOND_CHANCE_MS) : [];
  }

  async follow(isLeftToAnother?: (change: StoredChange) => boolean): Promise<void> {
    const { source, readBack, isSending } = this.#options;
    // Quiet on a stale view is no evidence.
    if (!source.writer || source.status().state !== 'live') return;

    const changes = this.followed().filter((change) => !isSending(change.id) && !isLeftToAnother?.(change));
    const unclear = changes.filter((change) => !this.#advance(change) && change.state !== 'not-cured');
    if (unclear.length === 0 || Date.now() < this.#readBackAt) return;
    this.#readBackAt = Date.now() + READ_BACK_EVERY_MS;
    for (const change of unclear) await readBack.settle(source.writer, change);
  }

  /** False where the cache cannot tell. */
  #advance(change: StoredChange): boolean {
    const { store, onChange } = this.#options;
    // If it comes right after a later change, the credit is that one's.
    const isOvertaken = ({ site }: StoredStep): boolean => store.appliedAt(change.cluster, site)[0]?.id !== change.id;
    if (change.state === 'not-cured' && change.steps.some(isOvertaken)) return true;

    const observed = change.steps.map((step) => ({ step, observation: this.#observe(change, step) }));
    if (change.steps[0].state === 'pending' || !observed.some(({ observation }) => observation)) return false;
    const outcomes = observed.map(({ step, observation }) => observation && outcomeOf(step, observation));
    // One container of several may have been taken out since.
    const outcome = overallOutcome(outcomes.filter((_, index) => observed[index]?.observation));
    // "Not cured" is what there is to say of a change, whatever came after it.
    if (!outcome || (change.state === 'not-cured' && outcome.state === 'superseded')) return true;

    const { state, detail, verdict, unblock } = outcome;
    const steps = mapSome(change.steps, (step, index) => ({ ...step, watch: outcomes[index]?.watch ?? null }));
    const alsoReaches = reachOf(
      change,
      observed.map(({ observation }) => observation),
    );
    const next: StoredChange = { ...change, state, detail, verdict, unblock, steps, alsoReaches };
    // A verdict's counts move all the time, and are not worth a write each.
    const differs = !sameJson(
      { ...next, verdict: next.verdict?.remedy },
      { ...change, verdict: change.verdict?.remedy },
    );
    if (differs && store.replace(change, next)) onChange([steps[0].target.namespace]);
    return true;
  }

  /** Null where the cache has none of the containers that the step reaches. */
  #observe(change: StoredChange, step: StoredStep): Observation | null {
    const { source, lookup } = this.#options;
    const own = lookup.byName(step.workload, step.container)?.container;
    const others = step.operator ? lookup.atSite(step.site).filter(({ id }) => id !== own?.id) : [];
    const containers = own ? [own, ...others] : others;
    if (!isSome(containers)) return null;
    return {
      containers,
      contextOf: (container) => lookup.contextOf(container),
      seesEvents: source.seesEvents(step.target.namespace),
      appliedAt: change.createdAt,
    };
  }
}
