import { setMaxListeners } from 'node:events';
import { isoTime } from '../../model/format';
import type { ClusterIdentity } from '../../model/records';
import type { SourceStatus } from '../../model/status';
import type { Replica } from '../../model/workload';
import { EVENTS, KINDS, NODES } from '../kinds';
import { kubeletReader } from '../metrics/kubelet';
import type { MetricsReader } from '../metrics/metrics-reader';
import type { LogOf, PodCaller, RawLog, Source, SourceListener, Writer } from '../source';
import { sourceKey } from '../source-key';
import { AccessReviews } from './access-reviews';
import { ApiClient } from './api-client';
import { objectPath } from './api-paths';
import { ClusterWriter } from './cluster-writer';
import { Connection } from './connection';
import { Credentials } from './credentials';
import { describeGaps } from './gaps';
import { KindWatcher } from './kind-watcher';
import { loadClusterConfig, type KubeconfigOptions } from './kubeconfig';
import { readLogTail } from './logs';
import { NamespaceFinder } from './namespace-finder';
import { PodProxy } from './pod-proxy';

/** A live cluster, read through one list and watch for each kind, however many people are looking. */
export class ClusterSource implements Source {
  readonly key: string;
  readonly writer: Writer;
  readonly caller: PodCaller;
  readonly kubeletMetrics: MetricsReader;
  readonly kubectlFlags: string[];

  readonly #stopping = new AbortController();
  readonly #client: ApiClient;
  readonly #connection: Connection;
  readonly #finder: NamespaceFinder;
  readonly #namespaces: string[];
  #watchers: KindWatcher[] = [];
  /** Apart from the others: most users may not read nodes, and nothing is missing from their view for it. */
  #nodes: KindWatcher | undefined;
  #synced = false;
  #staleSince: number | null = null;

  /** Throws if the kubeconfig is broken. Nothing is sent before `start`. */
  constructor(options: KubeconfigOptions, namespaces: string[]) {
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
    this.#client = new ApiClient(config, credentials);
    this.#connection = new Connection(this.#client, config);
    const reviews = new AccessReviews(this.#client);
    this.#finder = new NamespaceFinder(this.#client, reviews, config.namespace);
    this.writer = new ClusterWriter(this.#client, this.#connection, reviews);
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
      const nodes = this.#nodes?.coverage();
      this.#synced ||=
        Boolean(nodes?.synced || nodes?.problem) && this.#watchers.every((watcher) => watcher.coverage().synced);
      this.#staleSince = this.#problem() ? (this.#staleSince ?? this.now()) : null;
      listener.statusChanged();
    };
    const onConnected = (): void => {
      const shared = { client: this.#client, namespaces: this.#namespaces, sink: listener, onChange };
      this.#watchers = KINDS.map(
        (kind) => new KindWatcher({ ...shared, kind, findNamespaces: () => this.#finder.find() }),
      );
      this.#nodes = new KindWatcher({ ...shared, kind: NODES, namespaces: [], findNamespaces: async () => [] });
      for (const watcher of [...this.#watchers, this.#nodes]) void watcher.run(signal);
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
    const coverages = this.#watchers.map((watcher) => watcher.coverage());
    return {
      kind: 'cluster',
      name: this.#client.context,
      user,
      state: this.#synced ? state : 'connecting',
      synced: this.#synced,
      staleSince: this.#synced && this.#staleSince !== null ? isoTime(this.#staleSince) : null,
      problem,
      gaps: this.#synced ? describeGaps(coverages, user ? `User ${user}` : 'This user') : [],
    };
  }

  now(): number {
    return Date.now() + this.#connection.skewMs;
  }

  seesEvents(namespace: string): boolean {
    const events = this.#watchers.map((watcher) => watcher.coverage()).find(({ kind }) => kind === EVENTS);
    if (!events) return false;
    return events.narrowed || this.#namespaces.length > 0 ? events.allowed.includes(namespace) : true;
  }

  logTail(replica: Replica, of: LogOf): Promise<RawLog> {
    return readLogTail(this.#client, replica, of);
  }

  #problem(): string | null {
    const problems = [this.#connection.problem, ...this.#watchers.map((watcher) => watcher.coverage().problem)];
    return problems.find((problem) => problem !== null) ?? null;
  }
}
