import type { GroupKind } from '../../../model/kubernetes/records';
import type { ApiClient } from './api-client';
import { hasStatus } from './api-error';
import { versionPath, type ApiResource } from './api-paths';
import { RequestCache } from '../../request-cache';

const CACHE_TTL_MS = 10_000;

interface Listing {
  groups?: { name: string; versions: { groupVersion: string }[] }[];
  resources?: { name: string; kind: string; namespaced: boolean }[];
}

/** Which kinds the cluster serves, and at which version. */
export class Discovery {
  readonly #client: ApiClient;
  readonly #listings = new RequestCache<Listing>(CACHE_TTL_MS);

  constructor(client: ApiClient) {
    this.#client = client;
  }

  /** At the best version that has the kind. Null where none has; with `recheck`, only if the cluster says so just now. */
  async resolve(kind: GroupKind, { recheck = false } = {}): Promise<ApiResource | null> {
    const known = await this.#find(kind, { fresh: false });
    return known ?? (recheck ? this.#find(kind, { fresh: true }) : null);
  }

  async #find({ group, kind }: GroupKind, options: { fresh?: boolean }): Promise<ApiResource | null> {
    for (const apiVersion of group ? await this.#versionsOf(group, options) : ['v1']) {
      const { resources } = await this.#list(versionPath(apiVersion), options);
      const found = resources?.find((resource) => resource.kind === kind && !resource.name.includes('/'));
      if (found) return { apiVersion, plural: found.name, clusterScoped: !found.namespaced };
    }
    return null;
  }

  /** The API server lists them best first. */
  async #versionsOf(group: string, options: { fresh?: boolean }): Promise<string[]> {
    const { groups } = await this.#list('/apis', options);
    return groups?.find(({ name }) => name === group)?.versions.map(({ groupVersion }) => groupVersion) ?? [];
  }

  #list(path: string, options: { fresh?: boolean }): Promise<Listing> {
    const ask = async (): Promise<Listing> => {
      try {
        return (await this.#client.json<Listing>({ path })).body;
      } catch (error) {
        if (hasStatus(error, 403, 404)) return {};
        throw error;
      }
    };
    return this.#listings.get(path, ask, options);
  }
}
