import { setMaxListeners } from 'node:events';
import { sameJson } from '../../model/json';
import type { GroupKind } from '../../model/records';
import { readerOf, type Kind } from '../kinds';
import type { Resource } from './api-paths';
import { pause } from './backoff';
import type { Discovery } from './discovery';
import { KindWatcher, OUTSIDE_NAMESPACES, type Coverage, type KindWatcherOptions } from './kind-watcher';

const DISCOVER_EVERY_MS = 15_000;

interface Running {
  resource: Resource;
  watcher: KindWatcher;
  control: AbortController;
  ended: Promise<void>;
}

/** Reads the kinds that a cluster may or may not have, from when their CRDs come until they go. */
export class OptionalWatchers {
  readonly #discovery: Discovery;
  readonly #options: Omit<KindWatcherOptions, 'kind'>;
  readonly #running = new Map<GroupKind, Running>();
  #discovered = false;
  /** After an outage each kind recovers in its own time, so it takes two rounds to tell. */
  #failing: { suspected: Kind[]; confirmed: Kind[] } = { suspected: [], confirmed: [] };

  constructor(discovery: Discovery, options: Omit<KindWatcherOptions, 'kind'>) {
    this.#discovery = discovery;
    this.#options = options;
  }

  /** The kinds that go on failing while the cluster as a whole answers. */
  failing(): Coverage[] {
    return this.#coverages().filter(({ kind, problem }) => problem && this.#failing.confirmed.includes(kind));
  }

  /** One kind whose conversion webhook is down must not hold up the rest. */
  isSettled(): boolean {
    return this.#discovered && this.#coverages().every(({ synced, problem }) => synced || problem);
  }

  async run(kinds: GroupKind[], signal: AbortSignal): Promise<void> {
    signal.addEventListener('abort', () => this.#running.forEach(({ control }) => control.abort()));
    while (!signal.aborted) {
      // Where discovery fails, what is watched stays as it is.
      const results = await Promise.allSettled(kinds.map((kind) => this.#keepUp(kind, signal)));
      const answered = results.some(({ status }) => status === 'fulfilled');
      const suspected = answered ? this.#coverages().flatMap(({ kind, problem }) => (problem ? kind : [])) : [];
      this.#failing = { suspected, confirmed: suspected.filter((kind) => this.#failing.suspected.includes(kind)) };
      this.#discovered = true;
      this.#options.onChange();
      await pause(DISCOVER_EVERY_MS, signal);
    }
  }

  #coverages(): Coverage[] {
    return [...this.#running.values()].map(({ watcher }) => watcher.coverage());
  }

  async #keepUp(groupKind: GroupKind, signal: AbortSignal): Promise<void> {
    const resource = await this.#discovery.resolve(groupKind);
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
