import pMap from 'p-map';
import type { Manifest } from '../../../model/kubernetes/manifest';
import { NEEDED_FOR, type AccessReviews } from './access-reviews';
import type { ApiClient } from '../client/api-client';
import { hasStatus } from '../client/api-error';
import { RequestCache } from '../../request-cache';

const REVIEWS_AT_ONCE = 8;
const CACHE_TTL_MS = 30_000;

/** Finds the namespaces worth trying for a user who may not read across all of them. */
export class NamespaceFinder {
  readonly #client: ApiClient;
  readonly #reviews: AccessReviews;
  readonly #fallback: string[];
  readonly #found = new RequestCache<string[]>(CACHE_TTL_MS);

  /** Kubernetes cannot list the namespaces where a user has permissions, so the context's may be the only one known. */
  constructor(client: ApiClient, reviews: AccessReviews, contextNamespace: string | undefined) {
    this.#client = client;
    this.#reviews = reviews;
    this.#fallback = [contextNamespace ?? 'default'];
  }

  find(): Promise<string[]> {
    const search = (): Promise<string[]> =>
      this.#withReadablePods().catch((error: unknown) => {
        if (hasStatus(error, 403)) return this.#fallback;
        throw error;
      });
    // A refusal is cached. After any other failure, the next call asks again.
    return this.#found.get('namespaces', search).catch(() => this.#fallback);
  }

  /** A list in a namespace that does not exist is empty, and no error. Null where the user may not ask. */
  async exists(name: string): Promise<boolean | null> {
    try {
      await this.#client.json({ path: `/api/v1/namespaces/${encodeURIComponent(name)}` });
      return true;
    } catch (error) {
      if (!hasStatus(error, 403, 404)) throw error;
      if (error.status === 404) return false;
    }
    // A permission that applies only there comes from a RoleBinding in it.
    return (await this.#mayListPods(name)) && !(await this.#mayListPods()) ? true : null;
  }

  #mayListPods(namespace?: string): Promise<boolean> {
    return this.#reviews.may({ ...NEEDED_FOR.pods, namespace });
  }

  async #withReadablePods(): Promise<string[]> {
    const { body } = await this.#client.json<{ items: Manifest[] }>({ path: '/api/v1/namespaces' });
    const names = body.items.map(({ metadata }) => metadata.name);
    const allowed = await pMap(names, (name) => this.#mayListPods(name), { concurrency: REVIEWS_AT_ONCE });
    const readable = names.filter((_, at) => allowed[at]);
    return readable.length > 0 ? readable : this.#fallback;
  }
}
