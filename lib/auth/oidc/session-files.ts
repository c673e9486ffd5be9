import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../model/api/errors';
import type { Identity } from '../../model/api/people';
import type { Log } from '../../log/log';
import type { Seal } from './seal';

export interface StoredSession {
  id: string;
  identity: Identity;
  expiresAt: number;
  /** The provider asks for it at sign-out. */
  idToken: string;
}

/** One sealed file for each session, so that a restart signs nobody out. A fault here stops no sign-in. */
export class SessionFiles {
  readonly #folder: string;
  readonly #seal: Seal<StoredSession>;
  readonly #log: Log;

  constructor(folder: string, seal: Seal<StoredSession>, log: Log) {
    this.#folder = folder;
    this.#seal = seal;
    this.#log = log;
  }

  /** Oldest first. Files that have expired, or were sealed with another secret, are removed. */
  async load(): Promise<StoredSession[]> {
    const sessions: StoredSession[] = [];
    for (const id of await readdir(this.#folder).catch(() => [])) {
      const session = await this.#seal.open(await readFile(join(this.#folder, id), 'utf8').catch(() => ''));
      if (session?.id === id) sessions.push(session);
      else await this.remove(id);
    }
    return sessions.sort((a, b) => a.expiresAt - b.expiresAt);
  }

  async save(session: StoredSession): Promise<void> {
    try {
      await mkdir(this.#folder, { recursive: true, mode: 0o700 });
      const sealed = await this.#seal.close(session, session.expiresAt);
      await writeFile(join(this.#folder, session.id), sealed, { mode: 0o600 });
    } catch (error) {
      this.#log.warn(`A session cannot be stored, so it will end when the server restarts: ${messageOf(error)}`);
    }
  }

  async remove(id: string): Promise<void> {
    try {
      await rm(join(this.#folder, id), { force: true });
    } catch (error) {
      this.#log.error(
        `Cannot delete the file of an ended session. Delete it before the next start: ${messageOf(error)}`,
      );
    }
  }
}
