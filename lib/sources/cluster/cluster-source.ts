import { setMaxListeners } from 'node:events';
import { isoTime } from '../../model/text/format';
import { ALL_NAMESPACES, type Identity, type Viewer } from '../../model/api/people';
import type { Manifest } from '../../model/kubernetes/manifest';
import type { ClusterIdentity } from '../../model/kubernetes/records';
import type { Gap, SourceStatus } from '../../model/api/status';
import type { Replica } from '../../model/kubernetes/workload';
import type { Operator } from '../../owners/operator';
import { RELATED_KINDS, EVENTS, KINDS, NODES, optionalKinds, PODS } from '../kinds';
import { kubeletReader } from '../metrics/kubelet';
import type { MetricsReader } from '../metrics/metrics-reader';
import type {
  UserClient,
  Finder,
  LogOf,
  PodCaller,
  RawLog,
  Reviewer,
  Source,
  SourceListener,
  WatchCount,
  Writer,
} from '../source';
import { sourceKey } from '../source-key';
import { AccessReviews, reviewerOf } from './access/access-reviews';
import { ApiClient } from './client/api-client';
import { objectPath } from './client/api-paths';
import { UserClients } from './user-clients';
import { Connection } from './client/connection';
import { Credentials } from './credentials/credentials';
import { Discovery } from './client/discovery';
import {
  coverageFor,
  describeGaps,
  describeLag,
  describeOptionalGaps,
  describeRefusedWorkloads,
  problemFor,
} from './watch/gaps';
import { EarlyReader } from './watch/early-reader';
import { KindWatcher, OUTSIDE_NAMESPACES, type WatchCoverage } from './watch/kind-watcher';
import { loadClusterConfig, type KubeconfigOptions } from './kubeconfig/kubeconfig';
import { NamespaceFinder } from './access/namespace-finder';
import { OptionalWatchers } from './watch/optional-watchers';
import { RetryQueue } from './watch/retry-queue';
import { TIME_LIMITS, type TimeLimits } from './time-limits';

/** After an outage the optional kinds get this long to follow the others, before each is named as a gap. */
const OPTIONAL_GRACE_MS = 5000;

function coveragesOf(watchers: KindWatcher[], viewer?: Viewer): WatchCoverage[] {
  return watchers.map((watcher) => coverageFor(viewer, watcher.coverage()));
}

/** A live cluster, read through one list and watch for each kind, however many people are looking. */
export class ClusterSource implements Source {
  readonly key: string;
  readonly context: string;
  readonly writer: Writer;
  readonly finder: Finder;
  readonly caller: PodCaller;
  readonly reviewer: Reviewer;
  readonly kubeletMetrics: MetricsReader;
  readonly kubectlFlags: string[];

  readonly #stopping = new AbortController();
  readonly #client: ApiClient;
  readonly #connection: Connection;
  readonly #userClients: UserClients;
  readonly #namespaceFinder: NamespaceFinder;
  readonly #namespaces: string[];
  readonly #operators: readonly Operator[];
  readonly #discovery: Discovery;
  readonly #limits: TimeLimits;
  #watchers: KindWatcher[] = [];
  #optional: OptionalWatchers | undefined;
  /** Apart from the others: many users may not read nodes or Services, and no container is missing for it. */
  #extras: KindWatcher[] = [];
  /** Only during the first sync. */
  #earlyReader: EarlyReader | undefined;
  #synced = false;
  #staleSince: number | null = null;
  #recoveredAt = -Infinity;

  /** Throws if the kubeconfig is broken. Nothing is sent before `start`. */
  constructor(options: KubeconfigOptions, namespaces: string[], operators: readonly Operator[], limits = TIME_LIMITS) {
    const config = loadClusterConfig(options);
    // By name: `kubectl config use-context` in another terminal must not move a running dashboard.
    const context = config.kubectlFlags.length > 0 ? config.context : undefined;
    const credentials = new Credentials(
      config,
      () => loadClusterConfig({ ...options, context }),
      this.#stopping.signal,
      limits,
    );
    setMaxListeners(0, this.#stopping.signal);
    this.key = sourceKey('cluster', config.server.href, config.context);
    this.context = config.context;
    this.#namespaces = namespaces;
    this.#operators = operators;
    this.#limits = limits;
    this.#client = new ApiClient(config, credentials);
    this.#connection = new Connection(this.#client, config, limits);
    const reviews = new AccessReviews(this.#client);
    this.#namespaceFinder = new NamespaceFinder(this.#client, reviews, config.namespace);
    this.#discovery = new Discovery(this.#client);
    this.#userClients = new UserClients({
      client: this.#client,
      connection: this.#connection,
      discovery: this.#discovery,
      reviews,
    });
    this.writer = this.#userClients.own.writer;
    this.finder = this.#userClients.own.finder;
    this.caller = this.#userClients.own.caller;
    this.reviewer = reviewerOf(this.#client);
    this.kubeletMetrics = kubeletReader((name, path) =>
      this.#client.text({ path: `${objectPath(NODES, { namespace: '', name })}/proxy/${path}` }),
    );
    this.kubectlFlags = config.kubectlFlags;
  }

  identity(): ClusterIdentity | null {
    return this.#connection.identity;
  }

  clientFor(identity: Identity | null): UserClient {
    return identity ? this.#userClients.of(identity) : this;
  }

  start(listener: SourceListener): void {
    const { signal } = this.#stopping;
    const onChange = (): void => {
      if (signal.aborted) return;
      this.#synced ||= this.#isComplete();
      if (this.#synced) this.#earlyReader = undefined;
      this.#earlyReader?.advance();
      this.#trackStaleness();
      listener.statusChanged();
    };
    const onConnected = (): void => {
      const findNamespaces = (): Promise<string[]> => this.#namespaceFinder.find();
      const shared = {
        client: this.#client,
        namespaces: this.#namespaces,
        limits: this.#limits,
        retries: new RetryQueue(this.#limits.retrySpacingMs),
        findNamespaces,
        sink: listener,
        onChange,
      };
      const noteEvent = (event: Manifest): void => this.#earlyReader?.noteEvent(event);
      this.#watchers = KINDS.map(
        (kind) => new KindWatcher({ ...shared, kind, onListed: kind === EVENTS ? noteEvent : undefined }),
      );
      this.#earlyReader = new EarlyReader(this.#client, this.#watchers, signal);
      this.#extras = [
        new KindWatcher({ ...shared, ...OUTSIDE_NAMESPACES, kind: NODES }),
        ...RELATED_KINDS.map((kind) => new KindWatcher({ ...shared, kind })),
      ];
      this.#optional = new OptionalWatchers(this.#discovery, shared);
      void this.#optional.run(optionalKinds(this.#operators), signal);
      // Events and pods go first: they take longest, and Triage waits for them.
      for (const watcher of [...this.#watchers.toReversed(), ...this.#extras]) void watcher.run(signal);
    };
    const onReconnected = (): void => {
      for (const watcher of [...this.#watchers, ...this.#secondaryWatchers()]) watcher.renew();
    };
    void this.#connection.run(signal, { onConnected, onReconnected, onChange });
  }

  stop(): void {
    this.#stopping.abort();
  }

  status(viewer?: Viewer): SourceStatus {
    const { user } = this.#connection;
    const problem = this.#problem(viewer);
    const showsProgress = !this.#synced && (viewer?.canSee(ALL_NAMESPACES) ?? true);
    const state = problem ? 'stale' : 'live';
    return {
      kind: 'cluster',
      name: this.#client.context,
      user,
      state: this.#synced ? state : 'connecting',
      synced: this.#synced,
      progress: showsProgress ? this.#watchers[KINDS.indexOf(PODS)]?.progress() : undefined,
      staleSince: this.#synced && problem ? isoTime(this.#staleSince ?? this.#currentAt()) : null,
      problem,
      gaps: this.#synced ? this.#gaps(problem, viewer) : [],
    };
  }

  unread(): Gap[] {
    const refused = describeRefusedWorkloads(coveragesOf(this.#watchers), this.#userName());
    return [...refused, ...this.status().gaps.filter(({ code }) => code === 'unreadable')];
  }

  hasNamespace(name: string): Promise<boolean | null> {
    return this.#namespaceFinder.exists(name);
  }

  watchCounts(): WatchCount[] {
    return [...this.#watchers, ...this.#secondaryWatchers()].map((watcher) => watcher.count());
  }

  now(): number {
    return Date.now() + this.#connection.skewMs;
  }

  locate(): null {
    return null;
  }

  healthChecks(): [] {
    return [];
  }

  watches(namespace: string): boolean {
    return this.#namespaces.length === 0 || this.#namespaces.includes(namespace);
  }

  seesEvents(namespace: string): boolean {
    const events = coveragesOf(this.#watchers).find(({ kind }) => kind === EVENTS);
    if (!events) return false;
    return events.narrowed || this.#namespaces.length > 0 ? events.allowed.includes(namespace) : true;
  }

  logTail(replica: Replica, of: LogOf): Promise<RawLog> {
    return this.#userClients.own.logTail(replica, of);
  }

  /** A failure of one of these is reported as a gap, and does not make the whole view stale. */
  #secondaryWatchers(): KindWatcher[] {
    return [...this.#extras, ...(this.#optional?.watchers() ?? [])];
  }

  #isComplete(): boolean {
    return (
      Boolean(this.#optional?.hasDiscovered()) &&
      coveragesOf(this.#watchers).every(({ synced, behind }) => synced && !behind) &&
      // One kind whose conversion webhook is down must not hold up the rest.
      coveragesOf(this.#secondaryWatchers()).every(({ synced, problem }) => synced || problem)
    );
  }

  #trackStaleness(): void {
    if (!this.#synced) return;
    if (this.#problem()) this.#staleSince ??= this.#currentAt();
    else if (this.#staleSince !== null) {
      this.#staleSince = null;
      this.#recoveredAt = performance.now();
      for (const watcher of this.#secondaryWatchers()) if (watcher.coverage().problem) watcher.renew();
    }
  }

  /** When every watch was last known to be up to date, which may be long before a failure was noticed. */
  #currentAt(): number {
    const times = coveragesOf(this.#watchers).map(({ currentAt }) => currentAt);
    return Math.min(Date.now(), ...times) + this.#connection.skewMs;
  }

  #userName(): string {
    const { user } = this.#connection;
    return user ? `User ${user}` : 'This user';
  }

  #gaps(problem: string | null, viewer?: Viewer): Gap[] {
    const ownName = this.#userName();
    const gaps = describeGaps(coveragesOf(this.#watchers, viewer), viewer?.identity ? "Probedeck's account" : ownName);
    if (problem || performance.now() - this.#recoveredAt < OPTIONAL_GRACE_MS) return gaps;
    const discoveryProblem = problemFor(viewer, this.#optional?.problem ?? null);
    return [...gaps, ...describeOptionalGaps(coveragesOf(this.#secondaryWatchers(), viewer), discoveryProblem)];
  }

  #problem(viewer?: Viewer): string | null {
    const coverages = coveragesOf(this.#watchers, viewer);
    const failure = this.#connection.problem ?? coverages.find(({ problem }) => problem)?.problem;
    return failure ?? (this.#synced ? describeLag(coverages) : null);
  }
}
