import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Database } from '../../history/database';
import { WatchStore, type TimeRange, type WatchPeriod } from '../../history/watch-store';
import { ALL_NAMESPACES } from '../../model/api/people';
import type { ClusterIdentity } from '../../model/kubernetes/records';
import type { Source } from '../../sources/source';

/** A server that is killed leaves at most this much of its time marked as not watched. */
const SAVE_MS = 30_000;
/** A longer pause between two checks means that the machine slept. */
const MAX_PAUSE_MS = 15_000;

/** Records the times in which a server could see, and write down, all that happened in a cluster. */
export class WatchRecorder {
  readonly #source: Source;
  readonly #database: Database;
  readonly #store: WatchStore;
  readonly #namespaces = new Set<string>();
  #open: WatchPeriod | null = null;
  #savedAt = 0;

  constructor(source: Source, database: Database) {
    this.#source = source;
    this.#database = database;
    this.#store = new WatchStore(database);
  }

  noteNamespace(namespace: string): void {
    this.#namespaces.add(namespace);
  }

  /** To be called every few seconds. Returns whether a watch began or ended. */
  check(): boolean {
    const before = this.#open;
    const [cluster, now] = [this.#source.identity(), this.#source.now()];
    const namespaces = this.#watchedNamespaces();
    if (before) {
      const slept = now - before.until > MAX_PAUSE_MS;
      if (!slept && namespaces.length > 0) before.until = now;
      if (slept || !isDeepStrictEqual(before.namespaces, namespaces)) this.#close(before);
    }
    if (cluster && namespaces.length > 0) {
      const watch = this.#open ?? { id: randomUUID(), cluster, namespaces, since: now, until: now };
      if (watch !== before || now - this.#savedAt >= SAVE_MS) {
        this.#store.save(watch);
        [this.#open, this.#savedAt] = [watch, now];
      }
    }
    return this.#open !== before;
  }

  stop(): void {
    this.check();
    if (this.#open) this.#close(this.#open);
  }

  gaps(cluster: ClusterIdentity, namespace: string, since: number): TimeRange[] {
    return this.#store.gaps(cluster, namespace, { since, until: this.#source.now() }, this.#open?.id ?? null);
  }

  #close(watch: WatchPeriod): void {
    this.#open = null;
    // A lost connection is noticed later than it began.
    const { staleSince } = this.#source.status();
    const until = Math.min(watch.until, staleSince ? Date.parse(staleSince) : Infinity);
    if (!this.#database.problem) this.#store.save({ ...watch, until });
  }

  #watchedNamespaces(): string[] {
    const { kind, state } = this.#source.status();
    if (kind !== 'cluster' || state !== 'live' || this.#database.problem) return [];
    if (this.#source.seesEvents(ALL_NAMESPACES)) return [ALL_NAMESPACES];
    return [...this.#namespaces].filter((namespace) => this.#source.seesEvents(namespace));
  }
}
