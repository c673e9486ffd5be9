import { setMaxListeners } from 'node:events';
import { messageOf } from '../../../model/api/errors';
import { sameJson } from '../../../model/collections/json';
import type { GroupKind } from '../../../model/kubernetes/records';
import { pause } from '../../backoff';
import { readerOf } from '../../kinds';
import type { ApiResource } from '../client/api-paths';
import type { Discovery } from '../client/discovery';
import { KindWatcher, OUTSIDE_NAMESPACES, type KindWatcherOptions } from './kind-watcher';

const DISCOVER_EVERY_MS = 15_000;

interface Running {
  resource: ApiResource;
  watcher: KindWatcher;
  control: AbortController;
  ended: Promise<void>;
}

/** Reads the kinds that a cluster may or may not have, from when their CRDs come until they go. */
export class OptionalWatchers {
  /** Why it is still unknown whether the cluster has some of the kinds. */
  problem: string | null = null;

  readonly #discovery: Discovery;
  readonly #options: Omit<KindWatcherOptions, 'kind'>;
  readonly #running = new Map<GroupKind, Running>();
  readonly #resolved = new Set<GroupKind>();
  #discovered = false;

  constructor(discovery: Discovery, options: Omit<KindWatcherOptions, 'kind'>) {
    this.#discovery = discovery;
    this.#options = options;
  }

  watchers(): KindWatcher[] {
    return [...this.#running.values()].map(({ watcher }) => watcher);
  }

  hasDiscovered(): boolean {
    return this.#discovered;
  }

  async run(kinds: GroupKind[], signal: AbortSignal): Promise<void> {
    signal.addEventListener('abort', () => this.#running.forEach(({ control }) => control.abort()));
    while (!signal.aborted) {
      let problem: string | null = null;
      // Where discovery fails, what is watched stays as it is.
      const update = (kind: GroupKind): Promise<void> =>
        this.#updateWatcher(kind, signal).catch((error: unknown) => {
          if (!this.#resolved.has(kind)) problem = messageOf(error);
        });
      await Promise.all(kinds.map(update));
      this.problem = problem;
      this.#discovered = true;
      this.#options.onChange();
      await pause(DISCOVER_EVERY_MS, signal);
    }
  }

  async #updateWatcher(groupKind: GroupKind, signal: AbortSignal): Promise<void> {
    const resource = await this.#discovery.resolve(groupKind);
    this.#resolved.add(groupKind);
    const former = this.#running.get(groupKind);
    if (sameJson(resource, former?.resource)) return;
    former?.control.abort();
    await former?.ended;
    this.#running.delete(groupKind);
    if (!resource || signal.aborted) return;

    const kind = { ...readerOf({ ...resource, kind: groupKind.kind }), ...resource };
    const watcher = new KindWatcher({ ...this.#options, kind, ...(resource.clusterScoped && OUTSIDE_NAMESPACES) });
    const control = new AbortController();
    setMaxListeners(0, control.signal);
    this.#running.set(groupKind, { resource, watcher, control, ended: watcher.run(control.signal) });
  }
}
