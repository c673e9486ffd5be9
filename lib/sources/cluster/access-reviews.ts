import type { ApiClient } from './api-client';
import { SharedAnswers } from './shared-answers';

/** How long a right that was withdrawn can still look granted. The API server has the last word on every write. */
const TRUSTED_FOR_MS = 30_000;

export interface Permission {
  verb: string;
  group: string;
  resource: string;
  subresource?: string;
  namespace?: string;
  name?: string;
}

/** What the user may do. Answers are shared, so that viewers add no requests to the cluster. */
export class AccessReviews {
  readonly #client: ApiClient;
  readonly #answers = new SharedAnswers<boolean>(TRUSTED_FOR_MS);

  constructor(client: ApiClient) {
    this.#client = client;
  }

  /** Asks the widest question first: for most users, its one answer serves every row. */
  async may({ namespace, name, ...action }: Permission): Promise<boolean> {
    if (await this.#review(action)) return true;
    if (namespace !== undefined && (await this.#review({ ...action, namespace }))) return true;
    return name !== undefined && this.#review({ ...action, namespace, name });
  }

  #review(resourceAttributes: Permission): Promise<boolean> {
    return this.#answers.get(JSON.stringify(resourceAttributes), async () => {
      const { body } = await this.#client.json<{ status: { allowed: boolean } }>({
        method: 'POST',
        path: '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews',
        body: { apiVersion: 'authorization.k8s.io/v1', kind: 'SelfSubjectAccessReview', spec: { resourceAttributes } },
      });
      return body.status.allowed;
    });
  }
}
