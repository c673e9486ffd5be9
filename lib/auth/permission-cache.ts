import { ProbedeckError } from '../model/api/errors';
import { keyOf, type Actor, type Identity } from '../model/api/people';
import type { Topic } from '../model/api/status';
import { UserPermissions, type PermissionsOptions, type PermissionChange } from './permissions';

/** With no page open, a user's permissions are refreshed for this long after their last request. */
const KEPT_FOR_MS = 60_000;
const MAX_USERS = 1000;

interface Entry {
  permissions: UserPermissions;
  usedAt: number;
}

/** The permissions of active signed-in users, shared between all of one person's tabs and requests. */
export class PermissionCache {
  readonly #options: PermissionsOptions;
  readonly #entries = new Map<string, Entry>();

  constructor(options: PermissionsOptions) {
    this.#options = options;
  }

  /** Rejects while their permissions are not known. Its `canSee` uses the latest reviews, however long it is held. */
  async personOf(identity: Identity): Promise<Actor> {
    const permissions = this.#permissionsOf(identity);
    await permissions.ready();
    return { name: identity.name, identity, canSee: (namespace, read) => permissions.canSee(namespace, read) };
  }

  /** Keeps their permissions up to date, and says what to fetch again when those change. */
  subscribe(identity: Identity, send: (topics: Topic[]) => void): () => void {
    const { listeners } = this.#permissionsOf(identity);
    const listener = (change: PermissionChange): void => send(change === 'lost' ? ['rights', 'status'] : ['status']);
    listeners.add(listener);
    return () => listeners.delete(listener);
  }

  isPartial(identity: Identity): boolean {
    return this.#permissionsOf(identity).isPartial();
  }

  refresh(): void {
    for (const [key, { permissions, usedAt }] of this.#entries) {
      if (permissions.listeners.size > 0 || performance.now() - usedAt < KEPT_FOR_MS) permissions.refresh();
      else this.#entries.delete(key);
    }
  }

  #permissionsOf(identity: Identity): UserPermissions {
    const key = keyOf(identity);
    const known = this.#entries.get(key)?.permissions;
    if (!known && this.#entries.size >= MAX_USERS) {
      throw new ProbedeckError('too-many', `${MAX_USERS} people are using Probedeck already. Try again in a minute.`);
    }
    const permissions = known ?? new UserPermissions(identity, this.#options);
    this.#entries.set(key, { permissions, usedAt: performance.now() });
    return permissions;
  }
}
