import type { Database } from './database';

export const MAX_QUEUED = 100;

export interface OutboxMessage {
  id: number;
  text: string;
  createdAt: number;
  /** Including the current one. */
  attempts: number;
}

/** The messages that wait for one webhook. They leave in order, and through one server at a time. */
export class Outbox {
  readonly #database: Database;
  readonly #channel: string;

  constructor(database: Database, channel: string) {
    this.#database = database;
    this.#channel = channel;
  }

  size(): number {
    const sql = 'SELECT count(*) AS count FROM outbox WHERE channel = @channel';
    return this.#database.all<{ count: number }>(sql, { channel: this.#channel })[0]?.count ?? 0;
  }

  /** Returns whether another message was dropped to make room. */
  add(text: string, now: number): boolean {
    const channel = this.#channel;
    return this.#database.write(() => {
      const sql =
        'INSERT INTO outbox (channel, text, created_at, attempts, due_at) VALUES (@channel, @text, @now, 0, @now)';
      this.#database.run(sql, { channel, text, now });
      if (this.size() <= MAX_QUEUED) return false;
      // The second: the first may be on its way, and holds the wait that the receiver asked for.
      const second = 'SELECT id FROM outbox WHERE channel = @channel ORDER BY id LIMIT 1 OFFSET 1';
      this.#database.run(`DELETE FROM outbox WHERE id = (${second})`, { channel });
      return true;
    });
  }

  /** The oldest message, if it is due. No server takes it, or any other, before the lease ends. */
  take(now: number, leaseMs: number): OutboxMessage | undefined {
    // Most rounds find nothing, and need no lock for that.
    if (!this.#due(now)) return undefined;
    return this.#database.write(() => {
      const message = this.#due(now);
      const sql = 'UPDATE outbox SET attempts = @attempts, due_at = @until WHERE id = @id';
      if (message) this.#database.run(sql, { ...message, until: now + leaseMs });
      return message;
    });
  }

  postpone(id: number, until: number): void {
    this.#database.run('UPDATE outbox SET due_at = @until WHERE id = @id', { id, until });
  }

  remove(id: number): void {
    this.#database.run('DELETE FROM outbox WHERE id = @id', { id });
  }

  #due(now: number): OutboxMessage | undefined {
    const sql = `SELECT id, text, created_at AS createdAt, attempts + 1 AS attempts FROM outbox
      WHERE id = (SELECT min(id) FROM outbox WHERE channel = @channel) AND due_at <= @now`;
    return this.#database.all<OutboxMessage>(sql, { channel: this.#channel, now })[0];
  }
}
