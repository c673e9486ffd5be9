import { ProbedeckError } from '../model/api/errors';
import { keyOf, type Actor, type Identity } from '../model/api/people';
import type { Topic } from '../model/api/status';
import { Rights, type RightsOptions, type Shift } from './permissions';

/** Someone with no page open is asked about for this long after their last request. */
const KEPT_FOR_MS = 60_000;
const MOST_PEOPLE = 1000;

interface Entry {
  rights: Rights;
  usedAt: number;
}

/** The rights of those who are signed in and looking, shared between all of one person's tabs and requests. */
export class RightsCache {
  readonly #options: RightsOptions;
  readonly #entries = new Map<string, Entry>();

  constructor(options: RightsOptions) {
    this.#options = options;
  }

  /** Rejects while their rights are not known. Its `canSee` goes by the latest answers, however long it is held. */
  async personOf(identity: Identity): Promise<Actor> {
    const rights = this.#rightsOf(identity);
    await rights.ready();
    return { name: identity.name, identity, canSee: (namespace, sight) => rights.canSee(namespace, sight) };
  }

  /** Keeps their rights up to date, and says what to fetch again when those change. */
  subscribe(identity: Identity, send: (topics: Topic[]) => void): () => void {
    const { listeners } = this.#rightsOf(identity);
    const listener = (shift: Shift): void => send(shift === 'lost' ? ['rights', 'status'] : ['status']);
    listeners.add(listener);
    return () => listeners.delete(listener);
  }

  isPartial(identity: Identity): boolean {
    return this.#rightsOf(identity).isPartial();
  }

  tend(): void {
    for (const [key, { rights, usedAt }] of this.#entries) {
      if (rights.listeners.size > 0 || performance.now() - usedAt < KEPT_FOR_MS) rights.tend();
      else this.#entries.delete(key);
    }
  }

  #rightsOf(identity: Identity): Rights {
    const key = keyOf(identity);
    const known = this.#entries.get(key)?.rights;
    if (!known && this.#entries.size >= MOST_PEOPLE) {
      throw new ProbedeckError('too-many', `${MOST_PEOPLE} people are using Probedeck already. Try again in a minute.`);
    }
    const rights = known ?? new Rights(identity, this.#options);
    this.#entries.set(key, { rights, usedAt: performance.now() });
    return rights;
  }
}
