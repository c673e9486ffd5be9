import type { ChangeStore } from '../history/change-store';
import type { StoredChange } from '../history/stored-change';
import { ProbedeckError } from '../model/api/errors';
import { sumOf } from '../model/text/format';
import type { ClusterIdentity } from '../model/kubernetes/records';

/**
 * One try at being the next change at some sites, among servers that share a database.
 * It holds no lock, so a server that is killed holds up no other.
 */
export class Turn {
  readonly #store: ChangeStore;
  readonly #count: () => number;
  readonly #countAtStart: number;
  #taken = false;

  constructor(store: ChangeStore, cluster: ClusterIdentity, sites: string[]) {
    this.#store = store;
    this.#count = () => sumOf(sites.map((site) => store.countAt(cluster, site)));
    this.#countAtStart = this.#count();
  }

  /** Another server has recorded a change there since, so all that this try has read may be out of date. */
  isLost(): boolean {
    return !this.#taken && this.#count() !== this.#countAtStart;
  }

  /** Records the change, unless the turn is lost or `check` throws. */
  take(change: StoredChange, check?: () => void): void {
    this.#store.atomically(() => {
      if (this.isLost()) throw new ProbedeckError('conflict', 'Another server changed this at the same moment.');
      check?.();
      this.#store.save(change);
    });
    this.#taken = true;
  }
}
