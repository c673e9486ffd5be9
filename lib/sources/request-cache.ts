import { LRUCache } from 'lru-cache';

/** Lets all callers with the same key share one request and its result. A failure is not cached. */
export class RequestCache<Result> {
  readonly #cache: LRUCache<string, { result: Result }, () => Promise<Result>>;

  constructor(ttl: number) {
    this.#cache = new LRUCache({
      ttl,
      ttlAutopurge: true,
      // Callers that wait for a request get its result, even if a fresh one has replaced it.
      ignoreFetchAbort: true,
      fetchMethod: async (_key, _stale, { context: request }) => ({ result: await request() }),
    });
  }

  async get(key: string, request: () => Promise<Result>, { fresh = false } = {}): Promise<Result> {
    if (!fresh) return (await this.#cache.forceFetch(key, { context: request })).result;
    // `forceRefresh` would join a request that started earlier.
    const result = await request();
    this.#cache.set(key, { result });
    return result;
  }
}
