import type { ChangeStore } from '../../history/change-store';
import type { BatchCount, AlertStore } from '../../history/alert-store';
import { DAY_MS } from '../../model/durations';
import { sumOf } from '../../model/text/format';
import { groupBy, isSome, type Some } from '../../model/collections/some';
import { batchMessage, changeMessage } from './change-messages';
import type { LinkBase } from './slack-text';

const MAX_SEPARATE_MESSAGES = 3;
const BATCHES_FOLLOWED_MS = 30 * DAY_MS;

/** A key for the batch's progress, or null if there is nothing to report. Each key is reported once. */
function milestoneOf(counts: Some<BatchCount>): string | null {
  const [{ batchState, excused }] = counts;
  const states = counts.map(({ state }) => state);
  // One that is resumed may halt on another workload before it has sent any more.
  if (batchState === 'halted') return `halted/${sumOf(counts.map(({ count }) => count))}/${excused}`;
  if (batchState === 'running') return states.includes('stalled') ? 'stalled' : null;
  const isMoving = batchState === 'undoing' || states.includes('rolling-out') || states.includes('watching');
  return isMoving ? null : `${batchState}/${states.join()}`;
}

export interface ChangeAlertsOptions {
  store: ChangeStore;
  sourceKey: string;
  linkBase: LinkBase;
  namespaces: string[];
  post(text: string): void;
}

/** Finds the outcomes that have not been reported. It reads the store, so it does not matter which server recorded them. */
export class ChangeAlerts {
  readonly #options: ChangeAlertsOptions;
  #fingerprint = '';

  constructor(options: ChangeAlertsOptions) {
    this.#options = options;
  }

  collect(reported: AlertStore, now: number): void {
    const { linkBase, namespaces, post } = this.#options;
    const fingerprint = reported.fingerprint();
    if (fingerprint === this.#fingerprint) return;
    const changes = reported.unreportedChanges();
    const batches = groupBy(reported.batchCounts(now - BATCHES_FOLLOWED_MS), ({ id }) => id).flatMap((counts) => {
      const milestone = milestoneOf(counts);
      return milestone ? { subject: `batch/${counts[0].id}/${milestone}`, counts } : [];
    });

    // Changes that ended before the webhook was given these namespaces are not reported.
    reported.claim([{ subject: `begun/${namespaces.toSorted().join()}` }], now, (first) => {
      if (isSome(first)) reported.claim([...changes, ...batches], now, () => {});
    });
    reported.claim(batches, now, (fresh) => fresh.forEach(({ counts }) => post(batchMessage(linkBase, counts))));
    if (changes.length > 0) this.#reportChanges(reported, now);
    this.#fingerprint = fingerprint;
  }

  /** Reads them again under the lock, so that each is reported in the same state in which it is marked. */
  #reportChanges(reported: AlertStore, now: number): void {
    const { store, sourceKey, linkBase, post } = this.#options;
    store.atomically(() =>
      reported.claim(reported.unreportedChanges(), now, (fresh) => {
        const ended = fresh.flatMap(({ id }) => store.get(id) ?? []);
        const groups = ended.length > MAX_SEPARATE_MESSAGES ? [ended] : ended.map((change) => [change]);
        for (const group of groups) if (isSome(group)) post(changeMessage(linkBase, sourceKey, group));
      }),
    );
  }
}
