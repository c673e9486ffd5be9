import type { ChangeStore } from '../../history/change-store';
import { isContainerStep, type StoredChange, type StoredStep } from '../../history/stored-change';
import { sameJson } from '../../model/collections/json';
import { isSome, mapSome } from '../../model/collections/some';
import type { WorkloadContainer } from '../../model/kubernetes/workload';
import type { Source } from '../../sources/source';
import { relapseOf } from './attribution';
import type { ContainerLookup } from '../lookup';
import { outcomeOf, overallOutcome, type StepObservation, type Outcome } from './outcome';
import type { ReadBack } from '../sending/read-back';
import { markSuperseded } from '../transitions';

const READ_BACK_EVERY_MS = 10_000;
/** A change that was not cured may still recover, once a dependency is back or a slow start ends. */
const FOLLOW_NOT_CURED_MS = 60 * 60_000;
/** Trouble that comes back this soon after a change was never over. */
const RELAPSE_MS = 7 * 86_400_000;

interface FollowerOptions {
  source: Source;
  store: ChangeStore;
  lookup: ContainerLookup;
  readBack: ReadBack;
  /** Whether this process is still waiting for the response to the change's patch. */
  isSending(changeId: string): boolean;
  isFollowedElsewhere(change: StoredChange): boolean;
  onChange(namespaces: string[]): void;
}

/** A setting may come to cover another namespace, whose pods the outcome then describes. */
function reachOf({ steps, alsoReaches }: StoredChange, observations: (StepObservation | null)[]): string[] {
  const observed = observations.flatMap((each) => each?.containers ?? []).map(({ workload }) => workload.ref.namespace);
  return [...new Set([...alsoReaches, ...observed])].filter((namespace) => namespace !== steps[0].target.namespace);
}

function overwrites(later: StoredStep, earlier: StoredStep): boolean {
  const parts = new Set<string>(earlier.edits.map(({ part }) => part));
  return later.destinationId === earlier.destinationId && later.edits.some(({ part }) => parts.has(part));
}

function withOutcome(step: StoredStep, { watch = null, disproved }: Partial<Outcome> = {}): StoredStep {
  if (!isContainerStep(step)) return step;
  return {
    ...step,
    watch,
    baseline: step.baseline && disproved ? { ...step.baseline, addresses: false } : step.baseline,
  };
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
    return cluster ? store.followed(cluster, source.now() - FOLLOW_NOT_CURED_MS) : [];
  }

  /** The containers that the followed changes were made from. */
  containers(): WorkloadContainer[] {
    return this.followed()
      .flatMap(({ steps }) => steps.filter(isContainerStep))
      .flatMap(({ workload, container }) => this.#options.lookup.byName(workload, container)?.container ?? []);
  }

  async follow(): Promise<void> {
    const { source, store, readBack, isSending, isFollowedElsewhere } = this.#options;
    // Quiet on a stale view is no evidence.
    if (!source.writer || source.status().state !== 'live') return;

    const cluster = source.identity();
    for (const change of cluster ? store.quieted(cluster, source.now() - RELAPSE_MS) : [])
      if (!isFollowedElsewhere(change)) this.#lookForRelapse(change);

    const changes = this.followed().filter((change) => !isSending(change.id) && !isFollowedElsewhere(change));
    const unclear = changes.filter((change) => !this.#advance(change) && change.state !== 'not-cured');
    if (unclear.length === 0 || source.now() < this.#readBackAt) return;
    this.#readBackAt = source.now() + READ_BACK_EVERY_MS;
    for (const change of unclear) await readBack.settle(source.writer, change);
  }

  /** False where the cache cannot tell. */
  #advance(change: StoredChange): boolean {
    const { store, onChange } = this.#options;
    const later = this.#stepsAfter(change);
    // If it comes right after a later change, the credit is that one's.
    if (change.state === 'not-cured' && later.length > 0) return true;
    if (change.steps.some((step) => later.some((other) => overwrites(other, step)))) {
      if (store.replace(change, markSuperseded(change))) onChange([change.steps[0].target.namespace]);
      return true;
    }

    const observed = change.steps.map((step) => ({ step, observation: this.#observe(change, step) }));
    if (change.steps[0].state === 'pending' || !observed.some(({ observation }) => observation)) return false;
    const outcomes = observed.map(({ step, observation }) =>
      observation && isContainerStep(step) ? outcomeOf(step, observation) : null,
    );
    // One container of several may have been taken out since.
    const outcome = overallOutcome(outcomes.filter((_, index) => observed[index]?.observation));
    if (!outcome) return false;
    // "Not cured" is what there is to say of a change, whatever came after it.
    if (change.state === 'not-cured' && outcome.state === 'superseded') return true;

    const { state, detail, verdict, unblock } = outcome;
    const steps = mapSome(change.steps, (step, index) => withOutcome(step, outcomes[index] ?? {}));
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

  /** Those of the changes that were applied after it, at any of its destinations. */
  #stepsAfter({ id, cluster, steps }: StoredChange): StoredStep[] {
    return steps.flatMap(({ destinationId }) => {
      const newestFirst = this.#options.store.appliedAt(cluster, destinationId);
      const later = newestFirst.slice(
        0,
        Math.max(
          0,
          newestFirst.findIndex((other) => other.id === id),
        ),
      );
      return later.flatMap((other) => other.steps.filter((step) => step.destinationId === destinationId));
    });
  }

  #lookForRelapse(change: StoredChange): void {
    const { store, lookup, onChange } = this.#options;
    const relapses = change.steps.map((step) => {
      if (!isContainerStep(step)) return null;
      const { container, assessment } = lookup.byName(step.workload, step.container) ?? {};
      if (!container || !assessment) return null;
      return relapseOf(step, container, lookup.contextOf(container), this.#stepsAfter(change).length === 0);
    });
    const relapse = relapses.find(Boolean);
    if (!relapse) return;
    const { state, detail, verdict } = relapse;
    const steps = mapSome(change.steps, (step, index) => withOutcome(step, relapses[index] ?? {}));
    if (store.replace(change, { ...change, state, detail, verdict, steps })) onChange([steps[0].target.namespace]);
  }

  /** Null where the cache has none of the containers that the step reaches. */
  #observe(change: StoredChange, step: StoredStep): StepObservation | null {
    if (!isContainerStep(step)) return null;
    const { source, lookup } = this.#options;
    const own = lookup.byName(step.workload, step.container)?.container;
    const others = step.operator ? lookup.atDestination(step.destinationId).filter(({ id }) => id !== own?.id) : [];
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
