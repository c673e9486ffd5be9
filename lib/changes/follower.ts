import type { ChangeStore } from '../history/change-store';
import type { StoredChange, StoredStep } from '../history/stored-change';
import { isProbedeckError } from '../model/errors';
import { sameJson } from '../model/json';
import { isSome, mapSome } from '../model/some';
import { holds } from '../owners/field-patch';
import type { Source, Writer } from '../sources/source';
import type { Lookup } from './lookup';
import { outcomeOf, overallOutcome, type Observation } from './outcome';
import { markFailed, recordApplied } from './transitions';
import { readTarget } from './target';

/** By now the API server has either stored a patch or given up on it. */
const PATCH_SETTLES_MS = 75_000;
const READ_BACK_EVERY_MS = 10_000;
/** A change that was not cured may yet come right, once a dependency is back or a slow start ends. */
const SECOND_CHANCE_MS = 60 * 60_000;

export interface FollowerOptions {
  source: Source;
  store: ChangeStore;
  lookup: Lookup;
  /** Whether this process is still waiting for the answer to the change's patch. */
  isSending(changeId: string): boolean;
  onChange(): void;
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

  async follow(): Promise<void> {
    const { source, isSending } = this.#options;
    // Quiet on a stale view is no evidence.
    if (!source.writer || source.status().state !== 'live') return;

    const changes = this.followed().filter(({ id }) => !isSending(id));
    const unclear = changes.filter((change) => !this.#advance(change) && change.state !== 'not-cured');
    if (unclear.length === 0 || Date.now() < this.#readBackAt) return;
    this.#readBackAt = Date.now() + READ_BACK_EVERY_MS;
    for (const change of unclear) await this.#readBack(source.writer, change);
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
    const next: StoredChange = { ...change, state, detail, verdict, unblock, steps };
    // A verdict's counts move all the time, and are not worth a write each.
    if (!sameJson({ ...next, verdict: next.verdict?.remedy }, { ...change, verdict: change.verdict?.remedy })) {
      store.save(next);
      onChange();
    }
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

  /** Settles a patch whose answer was lost, and a change whose target has left the cache. Nothing is sent twice. */
  async #readBack(writer: Writer, change: StoredChange): Promise<void> {
    const { source, store, onChange } = this.#options;
    const [step] = change.steps;
    // A patch is applied whole or not at all, so one step tells of them all.
    const found = await this.#look(writer, step);
    if (!sameJson(store.get(change.id), change)) return;
    if (found === 'gone') {
      store.save({
        ...change,
        state: 'superseded',
        unblock: null,
        detail: `${step.workload.kind} ${step.workload.name}, or this container of it, is gone.`,
      });
    } else if (step.state === 'pending' && found === 'applied') {
      recordApplied(this.#options, change);
    } else if (step.state === 'pending' && found === 'absent' && source.now() - change.createdAt > PATCH_SETTLES_MS) {
      store.save(markFailed(change, 'The answer to the patch was lost, and the cluster does not have the change.'));
    } else {
      return;
    }
    onChange();
  }

  async #look(writer: Writer, step: StoredStep): Promise<'applied' | 'absent' | 'gone' | 'unknown'> {
    try {
      if (step.state === 'applied' && step.workload.uid !== step.target.uid) await writer.read(step.workload);
      const { manifest, record } = await readTarget(writer, step.target);
      if (record.type === 'workload' && !record.template.containers.some(({ name }) => name === step.container))
        return 'gone';
      return step.edits.every(({ path, after }) => holds(manifest, path, after)) ? 'applied' : 'absent';
    } catch (error) {
      if (!isProbedeckError(error)) throw error;
      return ['not-found', 'recreated', 'conflict'].includes(error.code) ? 'gone' : 'unknown';
    }
  }
}
