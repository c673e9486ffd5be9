import { setMaxListeners } from 'node:events';
import { sumOf } from '../../../model/text/format';
import type { Manifest } from '../../../model/kubernetes/manifest';
import { groupKindOf, type ObjectRef } from '../../../model/kubernetes/records';
import type { ListProgress } from '../../../model/api/status';
import { Backoff, pause } from '../../backoff';
import type { Kind } from '../../kinds';
import type { WatchCount } from '../../source';
import { collectionPath } from '../client/api-paths';
import { sumProgress } from './list-pages';
import { Reflector, type ReflectorOptions } from './reflector';

/** A user may be refused a kind in each of a thousand namespaces, so those are tried again a few at a time. */
const RETRIES_AT_ONCE = 20;
/** Each of them has a watch to renew, so from this many on the watches last longer, up to a limit. */
const NAMESPACES_PER_WATCH_STRETCH = 5;
const MAX_WATCH_STRETCH = 4;

export interface KindWatcherOptions extends Omit<ReflectorOptions, 'namespace'> {
  /** The namespaces that the user asked for; empty for all. */
  namespaces: string[];
  /** Where to look when all namespaces at once are forbidden. */
  findNamespaces(): Promise<string[]>;
}

/** For a kind whose objects belong to no namespace. */
export const OUTSIDE_NAMESPACES: Pick<KindWatcherOptions, 'namespaces' | 'findNamespaces'> = {
  namespaces: [],
  findNamespaces: async () => [],
};

export interface WatchCoverage {
  kind: Kind;
  synced: boolean;
  problem: string | null;
  behind: boolean;
  /** When all of it was last known to equal the cluster. */
  currentAt: number;
  polling: boolean;
  /** The cluster has no such API. */
  notServed: boolean;
  /** All namespaces were wanted, and could not be had at once. */
  narrowed: boolean;
  /** The single namespaces that are read, and those that were refused. */
  allowed: string[];
  forbidden: string[];
}

/** Reads one kind as widely as the user may, and notices when that changes. */
export class KindWatcher {
  readonly #options: KindWatcherOptions;
  /** By namespace; undefined is the one for all. */
  readonly #reflectors = new Map<string | undefined, Reflector>();
  /** The one that was refused longest ago comes first. */
  readonly #forbidden = new Set<string>();
  readonly #counts = { relists: 0, errors: 0 };
  #planned = false;
  #narrowed = false;
  #notServed = false;

  constructor(options: KindWatcherOptions) {
    this.#options = options;
  }

  get kind(): Kind {
    return this.#options.kind;
  }

  has({ namespace, uid }: ObjectRef): boolean {
    return this.#reflectorOf(namespace)?.has(uid) ?? false;
  }

  /** See `Reflector.offer`. */
  offer(object: Manifest): void {
    this.#reflectorOf(object.metadata.namespace ?? '')?.offer(object);
  }

  coverage(): WatchCoverage {
    // One that is only trying a refused namespace again says nothing until it succeeds.
    const entries = [...this.#reflectors].filter(([name, { synced }]) => synced || !this.#forbidden.has(name ?? ''));
    const reflectors = entries.map(([, reflector]) => reflector);
    const freshness = reflectors.map((reflector) => reflector.freshness);
    const allowed = entries.flatMap(([namespace]) => namespace ?? []);
    return {
      kind: this.#options.kind,
      synced: this.#planned && reflectors.every(({ synced }) => synced),
      problem: freshness.find(({ problem }) => problem)?.problem ?? null,
      behind: freshness.some(({ behind }) => behind),
      currentAt: Math.min(...freshness.map(({ currentAt }) => currentAt)),
      polling: reflectors.some(({ polling }) => polling),
      notServed: this.#notServed && !reflectors.some(({ synced }) => synced),
      narrowed: this.#narrowed,
      allowed,
      forbidden: [...this.#forbidden].filter((namespace) => !allowed.includes(namespace)),
    };
  }

  progress(): ListProgress {
    return sumProgress([...this.#reflectors.values()].map(({ progress }) => progress));
  }

  count(): WatchCount {
    const records = sumOf([...this.#reflectors.values()].map(({ size }) => size));
    const { kind, group } = groupKindOf(this.#options.kind);
    return { kind: group ? `${kind}.${group}` : kind, records, ...this.#counts };
  }

  renew(): void {
    for (const reflector of this.#reflectors.values()) reflector.renew();
  }

  async run(signal: AbortSignal): Promise<void> {
    if (this.#options.namespaces.length > 0) return this.#readNamespaces(signal);
    while (!signal.aborted) {
      this.#planned = true;
      this.#narrowed = this.#notServed = false;
      this.#forbidden.clear();
      const reflecting = this.#reflect(undefined, signal);
      this.#options.onChange();
      const end = await reflecting;
      this.#planned = false;
      this.#notServed = end === 'not-served';
      this.#narrowed = end === 'forbidden';
      this.#options.onChange();
      await this.#readNamespaces(signal);
    }
  }

  /** Reads namespace by namespace, until it is aborted or may read all at once. */
  async #readNamespaces(outer: AbortSignal): Promise<void> {
    const { namespaces, findNamespaces, limits, onChange } = this.#options;
    const inner = new AbortController();
    setMaxListeners(0, inner.signal);
    const running = new Set<Promise<unknown>>();
    const recheck = new Backoff(4000, limits.recheckPermissionsMs);
    while (!outer.aborted) {
      const wanted = this.#narrowed ? await findNamespaces() : namespaces;
      const stretch = Math.min(Math.ceil(wanted.length / NAMESPACES_PER_WATCH_STRETCH), MAX_WATCH_STRETCH);
      for (const namespace of this.#dueAmong(wanted)) {
        const run = this.#reflect(namespace, inner.signal, stretch).then((end) => {
          this.#forbidden.delete(namespace);
          if (end === 'forbidden') this.#forbidden.add(namespace);
          this.#notServed ||= end === 'not-served';
          running.delete(run);
          onChange();
        });
        running.add(run);
      }
      this.#planned = true;
      onChange();
      await pause(recheck.next(), outer);
      if (namespaces.length === 0 && (await this.#mayListAll(outer))) break;
    }
    inner.abort();
    await Promise.all(running);
  }

  #reflectorOf(namespace: string): Reflector | undefined {
    return this.#reflectors.get(undefined) ?? this.#reflectors.get(namespace);
  }

  #dueAmong(wanted: string[]): string[] {
    const unread = new Set(wanted.filter((namespace) => !this.#reflectors.has(namespace)));
    const untried = [...unread].filter((namespace) => !this.#forbidden.has(namespace));
    const refused = [...this.#forbidden].filter((namespace) => unread.has(namespace));
    return [...untried, ...refused.slice(0, RETRIES_AT_ONCE)];
  }

  async #reflect(namespace: string | undefined, signal: AbortSignal, stretch = 1): ReturnType<Reflector['run']> {
    const limits = { ...this.#options.limits, watchMs: this.#options.limits.watchMs * stretch };
    const reflector = new Reflector({
      ...this.#options,
      namespace,
      limits,
      count: (counter) => this.#counts[counter]++,
    });
    this.#reflectors.set(namespace, reflector);
    const end = await reflector.run(signal);
    this.#reflectors.delete(namespace);
    return end;
  }

  #mayListAll(signal: AbortSignal): Promise<boolean> {
    const { client, kind } = this.#options;
    return client.json({ path: collectionPath(kind), query: { limit: 1 }, signal }).then(
      () => true,
      () => false,
    );
  }
}
