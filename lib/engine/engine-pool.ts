import type { ContextList } from '../model/api/context';
import { messageOf, ProbedeckError } from '../model/api/errors';
import { Scheduler } from './scheduler';
import type { ContextCatalog, ContextEntry } from './contexts/context-catalog';
import type { Engine } from './engine';

/** With the home one. Each holds a cluster's pods in memory. */
export const MAX_CONNECTED = 12;
export const IDLE_MS = 10 * 60_000;
/** When room is needed, one that has been idle this long may be disconnected. */
export const MIN_IDLE_MS = 30_000;
const SWEEP_MS = 10_000;

export interface EnginePoolOptions {
  home: Engine;
  catalog: ContextCatalog;
  /** No context may be changed, whatever its restrictions. */
  readOnly: boolean;
  /** Makes the engine of another context, and sends nothing. Rejects if the context is broken. */
  open(entry: ContextEntry): Promise<Engine>;
  /** The contexts through which a change or a batch was started that has not ended. */
  unfinished(): string[];
  onError(message: string): void;
}

interface PoolEntry {
  engine: Engine;
  usedAt: number;
}

/** The sources that one server shows. It connects to a context on first use, and disconnects idle ones. */
export class EnginePool {
  /** The one that it was started with. */
  readonly home: Engine;
  readonly #options: EnginePoolOptions;
  readonly #others = new Map<string, PoolEntry>();
  readonly #scheduler: Scheduler;

  constructor(options: EnginePoolOptions) {
    this.home = options.home;
    this.#options = options;
    this.#scheduler = new Scheduler(options.onError);
  }

  /** Starts the home one, and those that have work left from an earlier run. */
  async start(): Promise<void> {
    const { catalog, unfinished, onError } = this.#options;
    this.home.start();
    this.#scheduler.start([{ everyMs: SWEEP_MS, run: () => this.#sweep() }]);
    const left = unfinished();
    for (const { name } of catalog.entries().filter((entry) => left.includes(entry.name))) {
      await this.#named(name).catch((error: unknown) =>
        onError(`The changes in progress in "${name}" are not followed. ${messageOf(error)}`),
      );
    }
  }

  /** The one that a request asks for. It never waits for a cluster or a login: the engine's status reports those. */
  async of(name: string | null): Promise<Engine> {
    return name ? this.#named(name) : this.home;
  }

  connected(): Engine[] {
    return [this.home, ...[...this.#others.values()].map(({ engine }) => engine)];
  }

  list(): ContextList {
    const contexts = this.#options.catalog.entries().map((entry) => {
      const engine = this.connected().find(({ context }) => context === entry.name);
      const restrictions = engine?.restrictions ?? entry.restrictions;
      return {
        name: entry.name,
        home: engine === this.home,
        connected: engine !== undefined,
        readOnly: this.#options.readOnly || restrictions.readOnly !== null,
        protected: restrictions.protected !== null,
      };
    });
    return { contexts };
  }

  stop(): void {
    this.#scheduler.stop();
    for (const name of this.#others.keys()) this.#disconnect(name);
    this.home.stop();
  }

  async #named(name: string): Promise<Engine> {
    if (name === this.home.context) return this.home;
    const { catalog, open } = this.#options;
    const pooled = this.#others.get(name) ?? this.#connect(name, await open(catalog.entry(name)));
    pooled.usedAt = Date.now();
    return pooled.engine;
  }

  #connect(name: string, engine: Engine): PoolEntry {
    // A page's first requests come together.
    const first = this.#others.get(name);
    if (first) return first;
    if (this.connected().length >= MAX_CONNECTED) this.#makeRoom(name);
    const pooled = { engine, usedAt: Date.now() };
    engine.start();
    this.#others.set(name, pooled);
    return pooled;
  }

  #makeRoom(wanted: string): void {
    const [longestIdle] = this.#idleFor(MIN_IDLE_MS);
    if (longestIdle !== undefined) return this.#disconnect(longestIdle);
    throw new ProbedeckError(
      'too-many',
      `"${wanted}" cannot be connected: ${MAX_CONNECTED} contexts are in use, which is the limit. Close the tabs of one, and try again in ${MIN_IDLE_MS / 1000} s.`,
    );
  }

  #sweep(): void {
    for (const name of this.#idleFor(IDLE_MS)) this.#disconnect(name);
  }

  /** Longest idle first. To be busy counts as being used. */
  #idleFor(milliseconds: number): string[] {
    for (const [name, pooled] of this.#others) if (this.#isBusy(name, pooled.engine)) pooled.usedAt = Date.now();
    return [...this.#others]
      .filter(([, { usedAt }]) => Date.now() - usedAt >= milliseconds)
      .sort(([, a], [, b]) => a.usedAt - b.usedAt)
      .map(([name]) => name);
  }

  /** An engine knows of its changes only once its cluster has responded. */
  #isBusy(name: string, engine: Engine): boolean {
    return engine.isBusy() || (!engine.sourceStatus().synced && this.#options.unfinished().includes(name));
  }

  #disconnect(name: string): void {
    this.#others.get(name)?.engine.stop();
    this.#others.delete(name);
  }
}
