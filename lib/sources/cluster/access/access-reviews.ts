import type { Access } from '../../../model/api/container';
import { ProbedeckError } from '../../../model/api/errors';
import { ALL_NAMESPACES, type Identity, type ReadPermission } from '../../../model/api/people';
import type { Reviewer } from '../../source';
import type { ApiClient } from '../client/api-client';
import { ApiError, hasStatus } from '../client/api-error';
import { collectionPath } from '../client/api-paths';
import { RequestCache } from '../../request-cache';

/** How long a revoked permission can still look granted. The API server checks every write itself. */
const CACHE_TTL_MS = 30_000;
const API_VERSION = 'authorization.k8s.io/v1';

export interface Permission {
  verb: string;
  group: string;
  resource: string;
  subresource?: string;
  namespace?: string;
  name?: string;
}

export const NEEDED_FOR: Record<ReadPermission, Permission> = {
  pods: { verb: 'list', group: '', resource: 'pods' },
  logs: { verb: 'get', group: '', resource: 'pods', subresource: 'log' },
  tests: { verb: 'get', group: '', resource: 'pods', subresource: 'proxy' },
  'portforward-tests': { verb: 'create', group: '', resource: 'pods', subresource: 'portforward' },
  'exec-tests': { verb: 'create', group: '', resource: 'pods', subresource: 'exec' },
  events: { verb: 'list', group: '', resource: 'events' },
  nodes: { verb: 'get', group: '', resource: 'nodes' },
};

/** Whether a request would be allowed. `describeDenial` gives the reason for a user without the permission. */
export type AccessCheck = (permission: Permission, describeDenial: (user: string) => string) => Promise<Access>;

async function review(client: ApiClient, kind: string, spec: object, namespace?: string): Promise<boolean> {
  const { body } = await client.json<{ status: { allowed: boolean } }>({
    method: 'POST',
    path: collectionPath({ apiVersion: API_VERSION, plural: `${kind.toLowerCase()}s` }, namespace),
    body: { apiVersion: API_VERSION, kind, spec },
  });
  return body.status.allowed;
}

function unlessRefused(error: unknown): null {
  if (hasStatus(error, 403)) return null;
  throw error;
}

/** Null where the server may not ask. One that was installed for some namespaces may ask only within them. */
async function reviewFor(
  client: ApiClient,
  { name, groups }: Identity,
  resourceAttributes: Permission,
): Promise<boolean | null> {
  // The API server adds this group to whoever is impersonated, and a review adds nothing.
  const spec = { user: name, groups: [...groups, 'system:authenticated'], resourceAttributes };
  const { namespace } = resourceAttributes;
  const local = namespace
    ? await review(client, 'LocalSubjectAccessReview', spec, namespace).catch(unlessRefused)
    : null;
  return local ?? review(client, 'SubjectAccessReview', spec).catch(unlessRefused);
}

export function reviewerOf(client: ApiClient): Reviewer {
  return async (identity, read, namespace) => {
    try {
      return await reviewFor(client, identity, {
        ...NEEDED_FOR[read],
        ...(namespace !== ALL_NAMESPACES && { namespace }),
      });
    } catch (cause) {
      if (!(cause instanceof ApiError) || namespace === ALL_NAMESPACES) throw cause;
      // The cluster's message may name the namespace, which this user may not be allowed to see.
      throw new ProbedeckError(cause.code, `An access review failed with HTTP ${cause.status}.`, {
        cause,
      });
    }
  };
}

/** What one user may do. Results are cached, so that more tabs add no requests to the cluster. */
export class AccessReviews {
  readonly #client: ApiClient;
  readonly #subject: Identity | undefined;
  readonly #results = new RequestCache<boolean | null>(CACHE_TTL_MS);

  /** With no subject, it is about the client's own user. */
  constructor(client: ApiClient, subject?: Identity) {
    this.#client = client;
    this.#subject = subject;
  }

  /** Asks the widest question first: for most users, its one answer serves every row. */
  async may({ namespace, name, ...action }: Permission): Promise<boolean> {
    if (await this.#review(action)) return true;
    if (namespace !== undefined && (await this.#review({ ...action, namespace }))) return true;
    return name !== undefined && Boolean(await this.#review({ ...action, namespace, name }));
  }

  #review(resourceAttributes: Permission): Promise<boolean | null> {
    return this.#results.get(JSON.stringify(resourceAttributes), () =>
      this.#subject
        ? reviewFor(this.#client, this.#subject, resourceAttributes)
        : review(this.#client, 'SelfSubjectAccessReview', { resourceAttributes }),
    );
  }
}
