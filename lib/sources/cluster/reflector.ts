import { messageOf } from '../../model/errors';
import type { Manifest } from '../../model/manifest';
import { uidOf, type SourceRecord } from '../../model/records';
import type { Progress } from '../../model/status';
import type { RecordSink } from '../source';
import { ApiError, hasStatus, type ApiStatus } from './api-error';
import { collectionPath } from './api-paths';
import { Backoff, pause } from './backoff';
import { listPages, type ListOptions } from './list-pages';

/** A watch has no heartbeat. Asking the server to end it this soon bounds how long a dead one goes unnoticed. */
const WATCH_SECONDS = 60;
const WATCH_OVERDUE_MS = 15_000;
/** A watch that ends sooner than this was no success, and is not reopened at once. */
const SHORTEST_GOOD_WATCH_MS = 1000;
const POLL_MS = 15_000;
/** An API server that is starting refuses everyone until it has read its roles. */
const REFUSALS_TO_BELIEVE = 3;

type WatchLine =
  { type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK'; object: Manifest } | { type: 'ERROR'; object: ApiStatus };

export interface ReflectorOptions extends ListOptions {
  sink: RecordSink;
  onChange(): void;
}

/** Keeps a sink equal to one collection: lists it page by page, then watches, resumes, and relists when it must. */
export class Reflector {
  /** Whether it has been listed whole. */
  synced = false;
  /** Why it is behind the cluster at the moment. */
  problem: string | null = null;
  /** It may be listed but not watched, so it is listed again and again. */
  polling = false;
  progress: Progress = { read: 0, total: null };

  readonly #options: ReflectorOptions;
  readonly #uids = new Set<string>();
  readonly #backoff = new Backoff(250, 8000);
  /** Apart from the other, which an outage has made long just when a new list is most needed. */
  readonly #relistBackoff = new Backoff(100, 8000);
  #version: string | undefined;
  #refusals = 0;

  constructor(options: ReflectorOptions) {
    this.#options = options;
  }

  /** Runs until it is aborted or may not list, and then takes back all that it delivered. */
  async run(signal: AbortSignal): Promise<'aborted' | 'forbidden' | 'not-served'> {
    try {
      while (!signal.aborted) {
        try {
          if (this.#version === undefined) await this.#list(signal);
          await this.#watch(signal);
        } catch (error) {
          if (signal.aborted) break;
          const refused = this.#version === undefined && hasStatus(error, 403, 404);
          if (refused && (!this.synced || ++this.#refusals >= REFUSALS_TO_BELIEVE)) {
            return error.status === 403 ? 'forbidden' : 'not-served';
          }
          await this.#recover(error, signal);
        }
      }
      return 'aborted';
    } finally {
      for (const uid of this.#uids) this.#remove(uid);
    }
  }

  async #recover(error: unknown, signal: AbortSignal): Promise<void> {
    // The version or the page token was compacted away.
    if (hasStatus(error, 410)) {
      this.#version = undefined;
      return pause(this.#relistBackoff.next(), signal);
    }
    const watchRefused = this.#version !== undefined && hasStatus(error, 403, 404, 405);
    // 504: the version is ahead of a restored cluster.
    if (watchRefused || hasStatus(error, 504)) this.#version = undefined;
    if (watchRefused && ++this.#refusals >= REFUSALS_TO_BELIEVE) {
      this.#update({ polling: true });
      return pause(POLL_MS, signal);
    }
    if (!watchRefused) this.#update({ problem: messageOf(error) });
    await pause(this.#backoff.next(error instanceof ApiError ? error.retryAfterMs : 0), signal);
  }

  async #list(signal: AbortSignal): Promise<void> {
    const { kind, namespace } = this.#options;
    const vanished = new Set(this.#uids);
    const onProgress = (progress: Progress): void => this.#update({ progress });
    const version = await listPages({ ...this.#options, onProgress }, signal, (item) =>
      vanished.delete(this.#upsert(item)),
    );
    const listed = kind.listed?.(namespace);
    if (listed) vanished.delete(this.#deliver(uidOf(listed), listed));
    for (const uid of vanished) this.#remove(uid);
    this.#version = version;
    this.#update({ synced: true, problem: null });
  }

  async #watch(signal: AbortSignal): Promise<void> {
    const { client, kind, namespace } = this.#options;
    const timeoutSeconds = Math.round(WATCH_SECONDS * (1 + Math.random() / 2));
    const query = {
      watch: true,
      resourceVersion: this.#version,
      allowWatchBookmarks: true,
      fieldSelector: kind.fieldSelector,
      timeoutSeconds,
    };
    let openedAt = Infinity;
    const lasted = (): boolean => Date.now() - openedAt >= SHORTEST_GOOD_WATCH_MS;
    try {
      await client.lines<WatchLine>(
        { path: collectionPath(kind, namespace), query, signal, timeoutMs: timeoutSeconds * 1000 + WATCH_OVERDUE_MS },
        {
          onOpen: () => {
            openedAt = Date.now();
            this.#refusals = 0;
            this.#update({ problem: null, polling: false });
          },
          onLine: (line) => this.#apply(line),
        },
      );
    } catch (error) {
      // Load balancers cut long connections as a matter of course. It is a problem only if resuming fails too.
      if (error instanceof ApiError || !lasted()) throw error;
    }
    if (!lasted()) return pause(this.#backoff.next(), signal);
    this.#backoff.reset();
    this.#relistBackoff.reset();
  }

  #apply({ type, object }: WatchLine): void {
    if (type === 'ERROR') throw new ApiError(object.code ?? 500, object, this.#options.client.context);
    if (type === 'DELETED') this.#remove(object.metadata.uid ?? '');
    else if (type !== 'BOOKMARK') this.#upsert(object);
    this.#version = object.metadata.resourceVersion ?? this.#version;
  }

  #upsert(manifest: Manifest): string {
    return this.#deliver(manifest.metadata.uid ?? '', this.#options.kind.slim(manifest));
  }

  #deliver(uid: string, record: SourceRecord | null): string {
    if (record) {
      this.#uids.add(uid);
      this.#options.sink.upsert(record);
    }
    return uid;
  }

  #remove(uid: string): void {
    if (this.#uids.delete(uid)) this.#options.sink.remove(uid);
  }

  #update(state: Partial<Pick<Reflector, 'synced' | 'problem' | 'polling' | 'progress'>>): void {
    Object.assign(this, state);
    this.#options.onChange();
  }
}
