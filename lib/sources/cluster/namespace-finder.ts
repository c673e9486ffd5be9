import { forFewAtOnce } from '../../model/collections/few-at-once';
import type { Manifest } from '../../model/kubernetes/manifest';
import { NEEDED_FOR, type AccessReviews } from './access-reviews';
import type { ApiClient } from './api-client';
import { hasStatus } from './api-error';

const REVIEWS_AT_ONCE = 8;
const SHARED_FOR_MS = 30_000;

/** Finds the namespaces worth trying for a user who may not read across all of them. */
export class NamespaceFinder {
  readonly #client: ApiClient;
  readonly #reviews: AccessReviews;
  readonly #fallback: string[];
  #search: Promise<string[]> | undefined;

  /** Kubernetes has no way to ask where one has rights, so the context's namespace may be the only lead. */
  constructor(client: ApiClient, reviews: AccessReviews, contextNamespace: string | undefined) {
    this.#client = client;
    this.#reviews = reviews;
    this.#fallback = [contextNamespace ?? 'default'];
  }

  find(): Promise<string[]> {
    if (!this.#search) {
      this.#search = this.#withReadablePods().catch((error: unknown) => {
        if (!hasStatus(error, 403)) this.#search = undefined;
        return this.#fallback;
      });
      setTimeout(() => (this.#search = undefined), SHARED_FOR_MS).unref();
    }
    return this.#search;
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
    // A right that holds only there comes from a RoleBinding in it.
    const mayList = (namespace?: string): Promise<boolean> => this.#reviews.may({ ...NEEDED_FOR.pods, namespace });
    return (await mayList(name)) && !(await mayList()) ? true : null;
  }

  async #withReadablePods(): Promise<string[]> {
    const { body } = await this.#client.json<{ items: Manifest[] }>({ path: '/api/v1/namespaces' });
    const readable: string[] = [];
    await forFewAtOnce(body.items, REVIEWS_AT_ONCE, async ({ metadata: { name: namespace } }) => {
      if (await this.#reviews.may({ ...NEEDED_FOR.pods, namespace })) readable.push(namespace);
    });
    return readable.length > 0 ? readable : this.#fallback;
  }
}
