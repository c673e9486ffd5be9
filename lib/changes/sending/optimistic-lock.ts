import type { ChangeStore } from '../../history/change-store';
import type { StoredChange } from '../../history/stored-change';
import { ProbedeckError } from '../../model/api/errors';
import { sumOf } from '../../model/text/format';
import type { ClusterIdentity } from '../../model/kubernetes/records';

/**
 * One attempt to be the next change at some destinations, among servers that share a database.
 * It blocks nobody, so a server that is killed holds up no other.
 */
export class OptimisticLock {
  readonly #store: ChangeStore;
  readonly #count: () => number;
  readonly #countAtStart: number;
  #taken = false;

  constructor(store: ChangeStore, cluster: ClusterIdentity, destinationIds: string[]) {
    this.#store = store;
    this.#count = () => sumOf(destinationIds.map((destinationId) => store.countAt(cluster, destinationId)));
    this.#countAtStart = this.#count();
  }

  /** Another server has recorded a change there since, so all that this attempt has read may be out of date. */
  isLost(): boolean {
    return !this.#taken && this.#count() !== this.#countAtStart;
  }

  /** Records the change, unless the lock is lost or `check` throws. */
  commit(change: StoredChange, check?: () => void): void {
    this.#store.atomically(() => {
      if (this.isLost()) throw new ProbedeckError('conflict', 'Another server changed this at the same moment.');
      check?.();
      this.#store.save(change);
    });
    this.#taken = true;
  }
}
