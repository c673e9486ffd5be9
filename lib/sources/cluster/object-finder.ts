import { isProbedeckError } from '../../model/api/errors';
import type { Manifest } from '../../model/kubernetes/manifest';
import type { GroupKind } from '../../model/kubernetes/records';
import type { Finder, ObjectQuery } from '../source';
import type { ApiClient } from './client/api-client';
import { collectionPath, objectPath } from './client/api-paths';
import type { Discovery } from './client/discovery';
import { RequestCache } from '../request-cache';

const CACHE_TTL_MS = 30_000;
const PAGE_SIZE = 100;

type ListPage = { metadata: { continue?: string }; items: Manifest[] };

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

  list(search: GroupKind & { namespace: string }, enough?: (object: Manifest) => boolean): Promise<Manifest[] | null> {
    return orNull(this.#list(search, enough));
  }

  async #list(
    search: GroupKind & { namespace: string },
    enough: (object: Manifest) => boolean = () => false,
  ): Promise<Manifest[]> {
    const resource = await this.#discovery.resolve(search, { recheck: true });
    if (!resource) return [];
    const path = collectionPath(resource, search.namespace);
    const objects: Manifest[] = [];
    for (let token: string | undefined; ;) {
      const { body } = await this.#client.json<ListPage>({ path, query: { limit: PAGE_SIZE, continue: token } });
      objects.push(...body.items);
      token = body.metadata.continue;
      if (!token || body.items.some(enough)) return objects;
    }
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
