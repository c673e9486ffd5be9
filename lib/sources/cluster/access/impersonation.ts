import type { OutgoingHttpHeaders } from 'node:http';
import pMap from 'p-map';
import type { Access } from '../../../model/api/container';
import { ProbedeckError } from '../../../model/api/errors';
import { listSome } from '../../../model/text/format';
import type { Identity } from '../../../model/api/people';
import { AccessReviews, type Permission } from './access-reviews';
import type { ApiClient, Impersonator } from '../client/api-client';
import { hasStatus, isImpersonationRefusal } from '../client/api-error';
import { impersonationHeaders } from '../credentials/impersonation-headers';

const REVIEWS_AT_ONCE = 8;
const MAX_GROUPS_NAMED = 3;

/** Impersonates one user, as far as the server is allowed to. It never falls back to the server's own account. */
export class Impersonation implements Impersonator {
  readonly #client: ApiClient;
  readonly #identity: Identity;
  readonly #serverReviews: AccessReviews;
  /** By the groups that they are about. */
  readonly #reviews = new Map<string, AccessReviews>();

  /** The client and the reviews are the server's own. */
  constructor(client: ApiClient, serverReviews: AccessReviews, identity: Identity) {
    this.#client = client;
    this.#serverReviews = serverReviews;
    this.#identity = identity;
  }

  async headers(): Promise<OutgoingHttpHeaders> {
    const { name } = this.#identity;
    if (!(await this.#mayImpersonate('users', name))) throw this.#refusal();
    const { sent } = await this.#groups();
    return impersonationHeaders({ as: name, 'as-groups': sent });
  }

  async explain(error: unknown): Promise<unknown> {
    if (!hasStatus(error, 403)) return error;
    if (isImpersonationRefusal(error.reply)) return this.#refusal();
    const { leftOut } = await this.#groups();
    if (leftOut.length > 0) error.message += ` ${this.#aboutGroups(leftOut)}`;
    return error;
  }

  async check(permission: Permission, describeDenial: (user: string) => string): Promise<Access> {
    const { name, groups } = this.#identity;
    if (!(await this.#mayImpersonate('users', name))) return { allowed: false, reason: this.#refusal().message };
    const { sent, leftOut } = await this.#groups();
    if (await this.#reviewsWith(sent).may(permission)) return { allowed: true };
    const byGroup = leftOut.length > 0 && (await this.#reviewsWith(groups).may(permission));
    return { allowed: false, reason: byGroup ? this.#aboutGroups(leftOut) : describeDenial(name) };
  }

  /** One group that the server may not impersonate would fail the whole request, and most people are in many. */
  async #groups(): Promise<{ sent: string[]; leftOut: string[] }> {
    const { groups } = this.#identity;
    const allowed = await pMap(groups, (group) => this.#mayImpersonate('groups', group), {
      concurrency: REVIEWS_AT_ONCE,
    });
    return { sent: groups.filter((_, at) => allowed[at]), leftOut: groups.filter((_, at) => !allowed[at]) };
  }

  #mayImpersonate(resource: 'users' | 'groups', name: string): Promise<boolean> {
    return this.#serverReviews.may({ verb: 'impersonate', group: '', resource, name });
  }

  #reviewsWith(groups: string[]): AccessReviews {
    const key = JSON.stringify(groups);
    const reviews = this.#reviews.get(key) ?? new AccessReviews(this.#client, { ...this.#identity, groups });
    this.#reviews.set(key, reviews);
    return reviews;
  }

  #refusal(): ProbedeckError {
    return new ProbedeckError(
      'cannot-impersonate',
      `Probedeck may not impersonate ${this.#identity.name}, so it cannot act for you, even if you have permission. Ask its administrator to allow that, or use kubectl.`,
    );
  }

  #aboutGroups(leftOut: string[]): string {
    return `Probedeck may not impersonate ${listSome(leftOut, MAX_GROUPS_NAMED)}, so it cannot use the permissions that you have as a member. Ask its administrator to allow that.`;
  }
}
