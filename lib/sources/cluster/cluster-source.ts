import { setMaxListeners } from 'node:events';
import { isoTime } from '../../model/format';
import type { ClusterIdentity } from '../../model/records';
import type { Gap, SourceStatus } from '../../model/status';
import type { Replica } from '../../model/workload';
import type { Operator } from '../../owners/operator';
import { CONTEXT_KINDS, EVENTS, KINDS, NODES, optionalKinds, PODS } from '../kinds';
import { kubeletReader } from '../metrics/kubelet';
import type { MetricsReader } from '../metrics/metrics-reader';
import type { Finder, LogOf, PodCaller, RawLog, Source, SourceListener, Writer } from '../source';
import { sourceKey } from '../source-key';
import { AccessReviews } from './access-reviews';
import { ApiClient } from './api-client';
import { objectPath } from './api-paths';
import { ClusterWriter } from './cluster-writer';
import { Connection } from './connection';
import { Credentials } from './credentials';
import { Discovery } from './discovery';
import { describeGaps, describeOptionalGaps } from './gaps';
import { KindWatcher, OUTSIDE_NAMESPACES } from './kind-watcher';
import { loadClusterConfig, type KubeconfigOptions } from './kubeconfig';
import { readLogTail } from './logs';
import { NamespaceFinder } from './namespace-finder';
import { ObjectFinder } from './object-finder';
import { OptionalWatchers } from './optional-watchers';
import { PodProxy } from './pod-proxy';

/** A live cluster, read through one list and watch for each kind, however many people are looking. */
export class ClusterSource implements Source {
  readonly key: string;
  readonly writer: Writer;
  readonly finder: Finder;
  readonly caller: PodCaller;
  readonly kubeletMetrics: MetricsReader;
  readonly kubectlFlags: string[];

  readonly #stopping = new AbortController();
  readonly #client: ApiClient;
  readonly #connection: Connection;
  readonly #namespaceFinder: NamespaceFinder;
  readonly #namespaces: string[];
  readonly #operators: readonly Operator[];
  readonly #discovery: Discovery;
  #watchers: KindWatcher[] = [];
  #optional: OptionalWatchers | undefined;
  /** Apart from the others: many users may not read nodes or Services, and no container is missing for it. */
  #extras: KindWatcher[] = [];
  #synced = false;
  #staleSince: number | null = null;

  /** Throws if the kubeconfig is broken. Nothing is sent before `start`. */
  constructor(options: KubeconfigOptions, namespaces: string[], operators: readonly Operator[]) {
    const config = loadClusterConfig(options);
    // By name: `kubectl config use-context` in another terminal must not move a running dashboard.
    const context = config.kubectlFlags.length > 0 ? config.context : undefined;
    const credentials = new Credentials(
      config,
      () => loadClusterConfig({ ...options, context }),
      this.#stopping.signal,
    );
    setMaxListeners(0, this.#stopping.signal);
    this.key = sourceKey('cluster', config.server.href, config.context);
    this.#namespaces = namespaces;
    this.#operators = operators;
    this.#client = new ApiClient(config, credentials);
    this.#connection = new Connection(this.#client, config);
    const reviews = new AccessReviews(this.#client);
    this.#namespaceFinder = new NamespaceFinder(this.#client, reviews, config.namespace);
    this.#discovery = new Discovery(this.#client);
    this.writer = new ClusterWriter(this.#client, this.#connection, reviews, this.#discovery);
    this.finder = new ObjectFinder(this.#client, this.#discovery);
    this.caller = new PodProxy(this.#client, reviews);
    this.kubeletMetrics = kubeletReader((name, path) =>
      this.#client.text({ path: `${objectPath(NODES, { namespace: '', name })}/proxy/${path}` }),
    );
    this.kubectlFlags = config.kubectlFlags;
  }

  identity(): ClusterIdentity | null {
    return this.#connection.identity;
  }

  start(listener: SourceListener): void {
    const { signal } = this.#stopping;
    const onChange = (): void => {
      if (signal.aborted) return;
      this.#synced ||=
        Boolean(this.#optional?.isSettled()) &&
        this.#extras.map((watcher) => watcher.coverage()).every(({ synced, problem }) => synced || problem) &&
        this.#watchers.every((watcher) => watcher.coverage().synced);
      this.#staleSince = this.#problem() ? (this.#staleSince ?? this.now()) : null;
      listener.statusChanged();
    };
    const onConnected = (): void => {
      const findNamespaces = (): Promise<string[]> => this.#namespaceFinder.find();
      const shared = { client: this.#client, namespaces: this.#namespaces, findNamespaces, sink: listener, onChange };
      this.#watchers = KINDS.map((kind) => new KindWatcher({ ...shared, kind }));
      this.#extras = [
        new KindWatcher({ ...shared, ...OUTSIDE_NAMESPACES, kind: NODES }),
        ...CONTEXT_KINDS.map((kind) => new KindWatcher({ ...shared, kind })),
      ];
      this.#optional = new OptionalWatchers(this.#discovery, shared);
      void this.#optional.run(optionalKinds(this.#operators), signal);
      for (const watcher of [...this.#watchers, ...this.#extras]) void watcher.run(signal);
    };
    void this.#connection.run(signal, { onConnected, onChange });
  }

  stop(): void {
    this.#stopping.abort();
  }

  status(): SourceStatus {
    const { user } = this.#connection;
    const problem = this.#problem();
    const state = problem ? 'stale' : 'live';
    return {
      kind: 'cluster',
      name: this.#client.context,
      user,
      state: this.#synced ? state : 'connecting',
      synced: this.#synced,
      progress: this.#synced ? undefined : this.#watchers[KINDS.indexOf(PODS)]?.progress(),
      staleSince: this.#synced && this.#staleSince !== null ? isoTime(this.#staleSince) : null,
      problem,
      gaps: this.#synced ? this.#gaps(problem) : [],
    };
  }

  now(): number {
    return Date.now() + this.#connection.skewMs;
  }

  locate(): null {
    return null;
  }

  seesEvents(namespace: string): boolean {
    const events = this.#watchers.map((watcher) => watcher.coverage()).find(({ kind }) => kind === EVENTS);
    if (!events) return false;
    return events.narrowed || this.#namespaces.length > 0 ? events.allowed.includes(namespace) : true;
  }

  logTail(replica: Replica, of: LogOf): Promise<RawLog> {
    return readLogTail(this.#client, replica, of);
  }

  #gaps(problem: string | null): Gap[] {
    const { user } = this.#connection;
    const coverages = this.#watchers.map((watcher) => watcher.coverage());
    return [
      ...describeGaps(coverages, user ? `User ${user}` : 'This user'),
      ...describeOptionalGaps(problem ? [] : (this.#optional?.failing() ?? [])),
    ];
  }

  #problem(): string | null {
    const problems = [this.#connection.problem, ...this.#watchers.map((watcher) => watcher.coverage().problem)];
    return problems.find((problem) => problem !== null) ?? null;
  }
}
