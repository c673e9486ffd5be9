import { randomBytes } from 'node:crypto';
import { status } from '@grpc/grpc-js';
import { RpcError, type Filter } from './cri';

interface Entry {
  id: string;
  sandboxId?: string;
  state: number;
  labels: Record<string, string>;
}

function matches(entry: Entry, filter: Filter): boolean {
  return (
    (!filter.id || filter.id === entry.id) &&
    (!filter.sandboxId || filter.sandboxId === entry.sandboxId) &&
    (!filter.state || filter.state.state === entry.state) &&
    Object.entries(filter.labels).every(([key, value]) => entry.labels[key] === value)
  );
}

/** Sandboxes or containers, by id. */
export class Registry<T extends Entry> {
  readonly #entries = new Map<string, T>();

  /** Stores what `create` makes of a new id, and returns that id. */
  add(create: (id: string) => T): string {
    const id = randomBytes(32).toString('hex');
    this.#entries.set(id, create(id));
    return id;
  }

  find(id: string): T | undefined {
    return this.#entries.get(id);
  }

  require(id: string): T {
    const entry = this.find(id);
    if (!entry) throw new RpcError(status.NOT_FOUND, `${id}: not found`);
    return entry;
  }

  list(filter: Filter | null): T[] {
    return [...this.#entries.values()].filter((entry) => !filter || matches(entry, filter));
  }

  remove(id: string): void {
    this.#entries.delete(id);
  }
}
