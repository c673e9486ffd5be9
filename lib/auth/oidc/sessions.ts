import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import type { Session } from '../sign-in';
import type { SessionFiles, StoredSession } from './session-files';

const MAX_PER_USER = 20;

interface LiveSession extends StoredSession {
  ending: AbortController;
  timer: NodeJS.Timeout;
}

/** Sessions stay on the server: a cookie could not hold many groups, nor be revoked at sign-out. */
export class Sessions {
  readonly #live = new Map<string, LiveSession>();
  readonly #files: SessionFiles | null;

  constructor(files: SessionFiles | null) {
    this.#files = files;
  }

  async restore(): Promise<void> {
    for (const session of (await this.#files?.load()) ?? []) this.#keep(session);
  }

  /** Resolves to its id. */
  async create(fields: Omit<StoredSession, 'id'>): Promise<string> {
    const session = { ...fields, id: randomUUID() };
    await this.#files?.save(session);
    this.#keep(session);
    const theirs = [...this.#live.values()].filter(({ identity }) => identity.name === session.identity.name);
    await Promise.all(theirs.slice(0, -MAX_PER_USER).map(({ id }) => this.end(id)));
    return session.id;
  }

  find(id: string): Session | null {
    const session = this.#live.get(id);
    // A timer is late on a machine that has slept.
    return session && session.expiresAt > Date.now()
      ? { identity: session.identity, ended: session.ending.signal }
      : null;
  }

  /** Resolves to the session that was ended, if there was one. */
  async end(id: string): Promise<StoredSession | null> {
    const session = this.#live.get(id);
    if (!session) return null;
    this.#live.delete(id);
    clearTimeout(session.timer);
    session.ending.abort();
    await this.#files?.remove(id);
    return session;
  }

  #keep(session: StoredSession): void {
    const ending = new AbortController();
    setMaxListeners(0, ending.signal);
    const timer = setTimeout(() => void this.end(session.id), session.expiresAt - Date.now()).unref();
    this.#live.set(session.id, { ...session, ending, timer });
  }
}
