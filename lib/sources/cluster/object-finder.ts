import { isProbedeckError } from '../../model/api/errors';
import type { Manifest } from '../../model/kubernetes/manifest';
import type { Finder, ObjectQuery } from '../source';
import type { ApiClient } from './client/api-client';
import { collectionPath, objectPath } from './client/api-paths';
import type { Discovery } from './client/discovery';
import { RequestCache } from '../request-cache';

const CACHE_TTL_MS = 30_000;

async function orNull<Found>(request: Promise<Found>): Promise<Found | null> {
  try {
    return await request;
  } catch (error) {
    if (isProbedeckError(error)) return null;
    throw error;
  }
}

export class ObjectFinder implements Finder {
  readonly #client: ApiClient;
  readonly #discovery: Discovery;
  readonly #found = new RequestCache<Manifest | null>(CACHE_TTL_MS);

  constructor(client: ApiClient, discovery: Discovery) {
    this.#client = client;
    this.#discovery = discovery;
  }

  find(search: ObjectQuery, options: { fresh: boolean }): Promise<Manifest | null> {
    return this.#found.get(JSON.stringify(search), () => orNull(this.#search(search, options)), options);
  }

  async #search(search: ObjectQuery, options: { fresh: boolean }): Promise<Manifest | null> {
    const { name, namespace: known, usualNamespaces = [] } = search;
    const resource = await this.#discovery.resolve(search, { recheck: options.fresh });
    if (!resource) return null;
    for (const namespace of known ? [known] : usualNamespaces) {
      const reply = await orNull(this.#client.json<Manifest>({ path: objectPath(resource, { namespace, name }) }));
      if (reply) return reply.body;
    }
    if (known) return null;
    const query = { fieldSelector: `metadata.name=${name}` };
    const { items } = (await this.#client.json<{ items: Manifest[] }>({ path: collectionPath(resource), query })).body;
    // Of several, there is no telling which is meant.
    return items.length === 1 ? (items[0] ?? null) : null;
  }
}
