import { messageOf } from '../../../model/api/errors';
import type { Manifest } from '../../../model/kubernetes/manifest';
import { uidOf, type SourceRecord } from '../../../model/kubernetes/records';
import type { ListProgress } from '../../../model/api/status';
import { Backoff, pause } from '../../backoff';
import type { RecordSink } from '../../source';
import { ApiError, hasStatus, isTransient, networkFailureOf } from '../client/api-error';
import { Freshness } from './freshness';
import { listPages, type ListOptions } from './list-pages';
import type { RetryQueue } from './retry-queue';
import type { TimeLimits } from '../time-limits';
import { watchOnce, WatchError, type WatchEvent } from './watch';

const POLL_MS = 15_000;
/** An API server that is starting refuses everyone until it has read its roles. */
const REFUSALS_TO_CONFIRM = 3;
/** A list whose snapshot was compacted before its last page is tried again in fewer pages. */
const LARGER_PAGES = [2000, 8000];

export interface ReflectorOptions extends ListOptions {
  sink: RecordSink;
  limits: TimeLimits;
  retries: RetryQueue;
  onChange(): void;
  /** Called with each object of the first list. */
  onListed?(object: Manifest): void;
  count?(counter: 'relists' | 'errors'): void;
}

/** It was compacted away, is ahead of a restored cluster, or is followed by a change that cannot be read. */
function isVersionLost(error: unknown): boolean {
  // Any other 504 is a gateway's, and the server behind it is in no state to list everything again.
  const tooNew = hasStatus(error, 504) && /too large resource version/i.test(error.message);
  // A watch from the same version would meet the same corrupt object, or the same failed conversion.
  const endedInError = error instanceof WatchError && error.status !== 429;
  return hasStatus(error, 410) || tooNew || endedInError || networkFailureOf(error) === 'garbled';
}

/** Keeps a sink equal to one collection: lists it page by page, then watches, resumes, and relists when it must. */
export class Reflector {
  /** Whether it has been listed whole. */
  synced = false;
  /** It may be listed but not watched, so it is listed again and again. */
  polling = false;
  progress: ListProgress = { read: 0, total: null };
  readonly freshness: Freshness;

  readonly #options: ReflectorOptions;
  readonly #uids = new Set<string>();
  /** Those that the list in progress has not brought. They are gone if it ends without them. */
  #unlisted = new Set<string>();
  readonly #backoff: Backoff;
  /** Separate, because after an outage the other is long, and a new list is needed at once. */
  readonly #relistBackoff: Backoff;
  /** Of the watch, or of the wait before a retry. */
  #interruption = new AbortController();
  #version: string | undefined;
  #refusals = 0;
  #expiredLists = 0;

  constructor(options: ReflectorOptions) {
    const { lagMs, firstRetryMs, longestRetryMs } = options.limits;
    this.#options = options;
    this.freshness = new Freshness(lagMs, options.onChange);
    this.#backoff = new Backoff(firstRetryMs, longestRetryMs);
    this.#relistBackoff = new Backoff(firstRetryMs / 2, longestRetryMs);
  }

  /** Runs until it is aborted or may not list, and then removes every record that it delivered. */
  async run(signal: AbortSignal): Promise<'aborted' | 'forbidden' | 'not-served'> {
    const interrupt = (): void => this.#interruption.abort();
    signal.addEventListener('abort', interrupt);
    this.freshness.startLagTimer();
    try {
      while (!signal.aborted) {
        try {
          if (this.#version === undefined) await this.#list(signal);
          if (!(await this.#watch(signal))) await this.#waitToRetry(this.#backoff, signal);
        } catch (error) {
          if (signal.aborted) break;
          const refused = this.#version === undefined && hasStatus(error, 403, 404);
          if (refused && (!this.synced || ++this.#refusals >= REFUSALS_TO_CONFIRM)) {
            return error.status === 403 ? 'forbidden' : 'not-served';
          }
          await this.#recover(error, signal);
        }
      }
      return 'aborted';
    } finally {
      signal.removeEventListener('abort', interrupt);
      this.freshness.stopLagTimer();
      for (const uid of this.#uids) this.#remove(uid);
    }
  }

  get size(): number {
    return this.#uids.size;
  }

  has(uid: string): boolean {
    return this.#uids.has(uid);
  }

  /** Takes an object that was read ahead of the first list. The list has the last word on it. */
  offer(object: Manifest): void {
    if (!this.synced && !this.has(object.metadata.uid ?? '')) this.#unlisted.add(this.#upsert(object));
  }

  /** Gives up the open watch, which may be dead, or stops waiting to retry. */
  renew(): void {
    if (!this.polling) this.freshness.fellBehind();
    this.#interruption.abort();
  }

  async #recover(error: unknown, signal: AbortSignal): Promise<void> {
    const watching = this.#version !== undefined;
    if (watching && hasStatus(error, 403, 404, 405)) {
      this.#version = undefined;
      if (++this.#refusals < REFUSALS_TO_CONFIRM) return pause(this.#backoff.next(), signal);
      this.polling = true;
      this.freshness.caughtUp();
      return pause(POLL_MS, signal);
    }
    if (isVersionLost(error)) this.#version = undefined;
    if (!hasStatus(error, 410)) return this.#fail(error, signal);
    this.freshness.recovering();
    if (!watching) this.#expiredLists = Math.min(this.#expiredLists + 1, LARGER_PAGES.length);
    await this.#waitToRetry(this.#relistBackoff, signal);
  }

  async #fail(error: unknown, signal: AbortSignal): Promise<void> {
    this.#options.count?.('errors');
    this.freshness.failed(messageOf(error));
    // With jitter, so that clients that got the same Retry-After do not retry together.
    if (error instanceof ApiError && error.retryAfterMs)
      await pause(error.retryAfterMs * (1 + Math.random() / 4), signal);
    await this.#waitToRetry(this.#backoff, signal);
  }

  async #waitToRetry(backoff: Backoff, signal: AbortSignal): Promise<void> {
    await pause(backoff.next(), this.#interruptible(signal));
    await this.#options.retries.turn(signal);
  }

  #interruptible(signal: AbortSignal): AbortSignal {
    this.#interruption = new AbortController();
    return signal.aborted ? signal : this.#interruption.signal;
  }

  async #list(signal: AbortSignal): Promise<void> {
    const { kind, namespace, retries } = this.#options;
    // Each page is retried by itself. Otherwise a long list would never finish on an overloaded cluster.
    const client = this.#options.client.retrying(async (error) => {
      if (signal.aborted || !isTransient(error)) throw error;
      if (this.#expiredLists > 0 && networkFailureOf(error) === 'silent') {
        // The larger pages may be what takes too long.
        this.#expiredLists--;
        throw error;
      }
      await this.#fail(error, signal);
    });
    const pageSize = LARGER_PAGES[this.#expiredLists - 1];
    const startedAt = Date.now();
    this.#unlisted = new Set(this.#uids);
    const onProgress = (progress: ListProgress): void => {
      this.progress = progress;
      if (!this.synced) this.#options.onChange();
    };
    const version = await listPages({ ...this.#options, client, pageSize, onProgress }, signal, (item) => {
      this.#unlisted.delete(this.#upsert(item));
      if (!this.synced) this.#options.onListed?.(item);
      this.freshness.recovering();
    });
    const listed = kind.listed?.(namespace);
    if (listed) this.#unlisted.delete(this.#deliver(uidOf(listed), listed));
    for (const uid of this.#unlisted) this.#remove(uid);
    this.#version = version;
    this.#expiredLists = 0;
    retries.succeeded();
    if (this.synced) this.#options.count?.('relists');

    this.freshness.currentAt = startedAt;
    // One that has been behind stays so until a watch has brought what happened during the list.
    if (this.synced) return this.freshness.recovering();
    this.synced = true;
    this.freshness.caughtUp();
  }

  /** Resolves to whether the watch was a success. */
  async #watch(signal: AbortSignal): Promise<boolean> {
    const { freshness } = this;
    const onOpen = (): void => {
      this.#refusals = 0;
      this.polling = false;
      this.#options.retries.succeeded();
    };
    const onEvent = (event: WatchEvent): void => this.#apply(event);
    const options = { ...this.#options, version: this.#version, freshness, onOpen, onEvent };
    if (!this.polling) freshness.startLagTimer();
    const settled = await watchOnce(options, this.#interruptible(signal)).finally(() => freshness.startLagTimer());
    if (settled) for (const backoff of [this.#backoff, this.#relistBackoff]) backoff.reset();
    return settled;
  }

  #apply({ type, object }: WatchEvent): void {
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
    } else this.#remove(uid);
    return uid;
  }

  #remove(uid: string): void {
    if (this.#uids.delete(uid)) this.#options.sink.remove(uid);
  }
}
