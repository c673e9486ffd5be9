import pMap from 'p-map';
import { messageOf, ProbedeckError } from '../model/api/errors';
import { ALL_NAMESPACES, READ_PERMISSIONS, type Identity, type ReadPermission } from '../model/api/people';
import type { Reviewer } from '../sources/source';

// Ages count from before the first review, so that a revoked permission is never used a minute later.
const RENEW_AFTER_MS = 20_000;
/** No request starts with older grants. This is less than their lifetime, so that they stay valid during the request. */
const SERVE_FOR_MS = 45_000;
const VALID_FOR_MS = 55_000;
const RETRY_AFTER_MS = 2000;
const REVIEWS_AT_ONCE = 10;

interface Grants {
  reviewedAt: number;
  everywhere: Set<ReadPermission>;
  /** What is granted beyond that, by namespace. Null where the server may not ask. */
  within: Map<string, Set<ReadPermission> | null>;
}

export interface PermissionsOptions {
  reviewer: Reviewer;
  /** Those that hold containers now. */
  namespaces(): string[];
  /** Those that stored changes name, which may hold none any more. */
  pastNamespaces(): string[];
}

export type PermissionChange = 'gained' | 'lost';

function isGranted(grants: Grants | undefined, namespace: string, read: ReadPermission): boolean {
  return Boolean(grants?.everywhere.has(read) || grants?.within.get(namespace)?.has(read));
}

/** A namespace that is no longer asked about is gone, and was not withdrawn. */
function changeBetween(before: Grants | undefined, after: Grants | undefined): PermissionChange | null {
  if (!before || !after) return before === after ? null : after ? 'gained' : 'lost';
  const exceeds = (a: Grants, b: Grants): boolean =>
    [ALL_NAMESPACES, ...after.within.keys()].some((namespace) =>
      READ_PERMISSIONS.some((read) => isGranted(a, namespace, read) && !isGranted(b, namespace, read)),
    );
  if (exceeds(before, after)) return 'lost';
  return exceeds(after, before) ? 'gained' : null;
}

const NAMESPACED = READ_PERMISSIONS.filter((read) => read !== 'nodes');

/** What one user may read, from access reviews that are repeated regularly. */
export class UserPermissions {
  readonly listeners = new Set<(change: PermissionChange) => void>();
  readonly #identity: Identity;
  readonly #options: PermissionsOptions;
  #grants: Grants | undefined;
  /** Those that the listeners were last told of. */
  #announced: Grants | undefined;
  #review: Promise<void> | undefined;
  #failure: { at: number; cause: unknown } | undefined;

  constructor(identity: Identity, options: PermissionsOptions) {
    this.#identity = identity;
    this.#options = options;
  }

  canSee(namespace: string, read: ReadPermission = 'pods'): boolean {
    return isGranted(this.#youngerThan(VALID_FOR_MS), namespace, read);
  }

  /** Whether some containers are hidden only because there is no answer about them. */
  isPartial(): boolean {
    return this.#options.namespaces().some((name) => !this.canSee(name) && !this.#grants?.within.get(name));
  }

  /** Resolves once there are grants to serve a request by. It does not wait for a routine renewal. */
  async ready(): Promise<void> {
    const needsReview = (): boolean => !this.#youngerThan(SERVE_FOR_MS) || this.#unreviewed().length > 0;
    // A review in progress may have started before the newest namespace appeared.
    if (needsReview()) await this.#review;
    if (needsReview()) await this.#startReview();
    if (this.#youngerThan(SERVE_FOR_MS)) return;
    const { cause = 'The cluster is taking too long to respond.' } = this.#failure ?? {};
    const message = `Probedeck cannot check what you may read, so it shows nothing until it can. ${messageOf(cause)}`;
    throw new ProbedeckError('rights-unknown', message, { cause });
  }

  /** Starts the reviews that are due, and notifies the listeners when grants have expired. */
  refresh(): void {
    this.#announce();
    if (!this.#youngerThan(RENEW_AFTER_MS) || this.#unreviewed().length > 0) void this.#startReview();
  }

  #youngerThan(ageMs: number): Grants | undefined {
    return this.#grants && performance.now() - this.#grants.reviewedAt < ageMs ? this.#grants : undefined;
  }

  #unreviewed(): string[] {
    const grants = this.#grants;
    if (!grants || NAMESPACED.every((read) => grants.everywhere.has(read))) return [];
    return this.#options.namespaces().filter((namespace) => !grants.within.has(namespace));
  }

  async #startReview(): Promise<void> {
    if (this.#failure && performance.now() - this.#failure.at < RETRY_AFTER_MS) return;
    this.#review ??= this.#nextGrants()
      .then(
        (grants) => {
          this.#grants = grants;
          this.#failure = undefined;
        },
        (cause: unknown) => void (this.#failure = { at: performance.now(), cause }),
      )
      .finally(() => {
        this.#review = undefined;
        this.#announce();
      });
    await this.#review;
  }

  /** Reviews everything if that is due. Otherwise it reviews only the new namespaces. */
  async #nextGrants(): Promise<Grants> {
    const current = this.#youngerThan(RENEW_AFTER_MS);
    if (current) return this.#withNamespaces(current, this.#unreviewed());
    const reviewedAt = performance.now();
    const everywhere = await this.#grantedAmong(READ_PERMISSIONS, ALL_NAMESPACES);
    const grants = { reviewedAt, everywhere, within: new Map() };
    if (NAMESPACED.every((read) => everywhere.has(read))) return grants;
    return this.#withNamespaces(grants, new Set([...this.#options.namespaces(), ...this.#options.pastNamespaces()]));
  }

  async #withNamespaces(grants: Grants, namespaces: Iterable<string>): Promise<Grants> {
    const { everywhere } = grants;
    const within = new Map(grants.within);
    const open = NAMESPACED.filter((read) => read !== 'pods' && !everywhere.has(read));
    const review = async (namespace: string): Promise<void> => {
      const readable = everywhere.has('pods') || (await this.#options.reviewer(this.#identity, 'pods', namespace));
      const granted = readable ? (await this.#grantedAmong(open, namespace)).add('pods') : new Set<ReadPermission>();
      within.set(namespace, readable === null ? null : granted);
    };
    await pMap(namespaces, review, { concurrency: REVIEWS_AT_ONCE });
    return { ...grants, within };
  }

  async #grantedAmong(readPermissions: readonly ReadPermission[], namespace: string): Promise<Set<ReadPermission>> {
    const granted = new Set<ReadPermission>();
    for (const read of readPermissions)
      if (await this.#options.reviewer(this.#identity, read, namespace)) granted.add(read);
    return granted;
  }

  #announce(): void {
    const grants = this.#youngerThan(SERVE_FOR_MS);
    const change = grants === this.#announced ? null : changeBetween(this.#announced, grants);
    this.#announced = grants;
    if (change) for (const listener of this.listeners) listener(change);
  }
}
