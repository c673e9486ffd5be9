import { BatchService } from '../changes/batch/batch-service';
import { ChangeService } from '../changes/change-service';
import { WritePath } from '../changes/write-path';
import { BatchStore } from '../history/batch-store';
import { ChangeStore } from '../history/change-store';
import type { Database } from '../history/database';
import { DEFAULT_LIMITS } from '../history/history-writer';
import type { StoredChange } from '../history/stored-change';
import type { Risk } from '../model/api/change';
import type { Marks } from '../model/api/context';
import { isoTime } from '../model/text/format';
import type { Actor, Identity, Viewer } from '../model/api/people';
import { isSameCluster } from '../model/kubernetes/records';
import type { SourceStatus, Status, Topic } from '../model/api/status';
import type { MetricsReader } from '../sources/metrics/metrics-reader';
import type { Source } from '../sources/source';
import { AuditService } from './services/audit-service';
import { ContainerCounts } from './indexes/container-counts';
import { Scheduler } from './scheduler';
import type { Config } from '../config/config';
import { ContainerService } from './services/container-service';
import { ExportService } from './services/export-service';
import { HealthCheckService } from './services/health-check-service';
import { EvidenceCollector } from './evidence/evidence-collector';
import { Notifier } from './notifier';
import { statusFor } from './views/viewer-status';
import { RightsCache } from '../auth/permission-cache';
import { TriageService } from './services/triage-service';
import type { EngineInternals } from './internals';

/** Browsers hear of changes this often at most, however busy the cluster. */
const FLUSH_MS = 400;
const CATCH_UP_MS = 100;
const BATCH_MS = 1000;
const RIGHTS_MS = 1000;
const AGE_MS = 2000;
const AUDIT_MS = 5000;
const METRICS_MS = 10_000;
const PRUNE_MS = 10 * 60_000;

export interface EngineOptions {
  source: Source;
  config: Config;
  database: Database;
  metrics: MetricsReader | null;
  historyDays?: number;
  readOnly: boolean;
  /** What the config file says of its context. */
  marks?: Marks;
  label: string | null;
  /** Its database is another engine's, which looks for other servers' writes in it, and closes it. */
  guest?: boolean;
  /** All of its server's engines, itself included. Two of them may lead to one cluster. */
  peers?(): Engine[];
  /** Hears of every change in the source's status. */
  onStatus?(status: SourceStatus): void;
  /** Hears of each change that this server records, or moves to another state. */
  onMove?(change: StoredChange): void;
  /** Hears of a failure in work that no request is waiting for. */
  onError(message: string): void;
  /** Hears that such a failure is over. */
  onRecovery?(message: string): void;
}

function whyReadOnly({ source, readOnly, marks }: EngineOptions): string | null {
  if (!source.writer) return 'This is a dump or a stream, so nothing can be changed.';
  return readOnly ? 'Probedeck was started with --read-only.' : (marks?.readOnly ?? null);
}

function standingRisks({ marks }: EngineOptions): Risk[] {
  return marks?.protected ? [{ code: 'protected', message: marks.protected }] : [];
}

/** One source, wired to everything that reads or changes it. */
export class Engine {
  /** Null for files. */
  readonly context: string | null;
  readonly marks: Marks;
  readonly containers: ContainerService;
  readonly triage: TriageService;
  readonly audit: AuditService;
  readonly healthChecks: HealthCheckService;
  readonly changes: ChangeService;
  readonly batches: BatchService;
  readonly exports: ExportService;
  readonly internals: EngineInternals;
  readonly #path: WritePath;
  readonly #options: EngineOptions;
  readonly #notifier = new Notifier();
  readonly #evidence: EvidenceCollector;
  readonly #scheduler: Scheduler;
  readonly #counts = new ContainerCounts();
  /** Null for a source that knows no rights. */
  readonly #people: RightsCache | null;
  readonly #stopping = new AbortController();
  #streams = 0;
  #statusMayDiffer = false;
  #lastStatus = '';
  #storageProblem: string | null = null;

  constructor(options: EngineOptions) {
    const { source, database, metrics, historyDays: days } = options;
    const readOnly = whyReadOnly(options);
    this.#options = options;
    this.context = source.context;
    this.marks = { readOnly, protected: options.marks?.protected ?? null };
    // The database's problem is told once, not by each chore that meets it.
    this.#scheduler = new Scheduler((message) => message === database.problem || options.onError(message));
    this.#evidence = new EvidenceCollector({
      source,
      config: options.config,
      database,
      metrics,
      readOnly,
      limits: { ...DEFAULT_LIMITS, days },
      notifier: this.#notifier,
    });
    this.#evidence.index.keep(this.#counts);
    this.internals = { source, database, index: this.#evidence.index };
    const writing = {
      source,
      store: new ChangeStore(database, options.onMove),
      lookup: this.#evidence.index,
      readOnly,
      standingRisks: standingRisks(options),
      onChange: (namespaces: string[]): void => this.#changed(namespaces),
    };
    this.#people = this.#peopleOf(source, writing.store);
    this.#path = new WritePath(writing);
    this.changes = new ChangeService(this.#path, writing);
    this.batches = new BatchService(
      { ...writing, path: this.#path, batches: new BatchStore(database), hasSignIn: Boolean(options.config.signIn) },
      options.config.ensure,
    );
    this.exports = new ExportService({
      ...writing,
      changes: this.changes,
      batches: this.batches,
      policy: options.config.ensure,
    });
    this.audit = new AuditService(source, this.#evidence.index);
    this.healthChecks = new HealthCheckService(source, options.config.audit, this.changes);
    this.containers = new ContainerService(source, this.#evidence, this.changes);
    this.triage = new TriageService(source, this.#evidence);
  }

  start(): void {
    const { index, recorder, tester } = this.#evidence;
    const { signal } = this.#stopping;
    this.#options.source.start({
      upsert: (record) => index.inventory.upsert(record),
      remove: (uid) => index.inventory.remove(uid),
      statusChanged: () => (this.#statusMayDiffer = true),
    });
    this.#scheduler.every(AGE_MS, () => recorder.tend());
    this.#scheduler.every(CATCH_UP_MS, () => index.catchUp(signal));
    this.#scheduler.every(FLUSH_MS, () => recorder.record());
    this.#scheduler.every(FLUSH_MS, () => this.#flush());
    this.#scheduler.every(AGE_MS, () => index.age(signal));
    this.#scheduler.every(AUDIT_MS, () => this.sourceStatus().synced && this.audit.prepare(signal));
    this.#scheduler.every(AGE_MS, () => this.#tendDatabase());
    this.#scheduler.every(AGE_MS, () => this.#path.follower.follow((change) => this.#leavesToPeer(change)));
    this.#scheduler.every(AGE_MS, () => this.#path.revertDetector.check());
    this.#scheduler.every(RIGHTS_MS, () => this.#people?.tend());
    this.#scheduler.every(BATCH_MS, () => this.batches.runner.run());
    this.#scheduler.every(
      AGE_MS,
      () => ['live', 'snapshot'].includes(this.sourceStatus().state) && this.#evidence.readSomeLogs(),
    );
    this.#scheduler.every(METRICS_MS, () => this.#isLive() && this.#readMetrics());
    this.#scheduler.every(PRUNE_MS, () => tester.forgetOld());
  }

  /** Gathers at once what a running server gathers over time, for a caller that looks only once. */
  async gatherEvidence(mostLogs: number): Promise<void> {
    for (let read = 0, more = 1; more > 0 && read < mostLogs; read += more) more = await this.#evidence.readSomeLogs();
    await this.#readMetrics();
    await this.#evidence.index.age(this.#stopping.signal);
  }

  stop(): void {
    this.#stopping.abort();
    this.#scheduler.stop();
    this.#evidence.recorder.stop();
    this.#options.source.stop();
    if (!this.#options.guest) this.#options.database.close();
  }

  /** Only its own changes count, or one stall would hold every context for that cluster. */
  isBusy(): boolean {
    return (
      this.#streams > 0 ||
      this.#evidence.tester.isTesting() ||
      this.#path.follower.followed().some(({ context }) => context === this.context) ||
      this.batches.runner.moving().length > 0
    );
  }

  /** Whoever holds the token acts as the kubeconfig's user, and sees all that the cache holds. So do all, of files. */
  async personOf(identity: Identity | null): Promise<Actor> {
    if (identity && this.#people) return this.#people.personOf(identity);
    return { name: identity?.name ?? this.sourceStatus().user ?? 'local user', identity, canSee: () => true };
  }

  sourceStatus(): SourceStatus {
    return this.#options.source.status();
  }

  status(viewer: Viewer): Status {
    const { source, label, database } = this.#options;
    const { index, metrics } = this.#evidence;
    index.refreshForLists();
    const status: Status = {
      source: source.status(viewer),
      label,
      readOnly: whyReadOnly(this.#options) ?? database.problem,
      protected: this.marks.protected,
      forbidden: null,
      storage: { problem: database.problem },
      now: isoTime(source.now()),
      metrics: metrics && { problem: metrics.problem },
      ...this.#counts.of(viewer),
      healthChecks: this.healthChecks.count(viewer),
    };
    return statusFor(status, viewer, Boolean(viewer.identity && this.#people?.isPartial(viewer.identity)));
  }

  subscribe(viewer: Viewer, send: (topics: Topic[]) => void): () => void {
    const stopRights = viewer.identity && this.#people?.subscribe(viewer.identity, send);
    const stopNews = this.#notifier.subscribe(viewer, send);
    this.#streams++;
    return () => {
      this.#streams--;
      stopRights?.();
      stopNews();
    };
  }

  #peers(): Engine[] {
    return this.#options.peers?.() ?? [this];
  }

  /** Has all viewers fetch the changes again: those of these namespaces, if that is known. */
  #changed(namespaces?: string[]): void {
    for (const peer of this.#peers()) {
      if (!namespaces) peer.#notifier.note('changes');
      for (const namespace of namespaces ?? []) peer.#notifier.noteIn(namespace, 'changes');
    }
  }

  /** Two contexts have different rights and metrics, and would overwrite each other's judgement in turn. */
  #leavesToPeer({ context, cluster, steps: [{ workload }] }: StoredChange): boolean {
    const maker = this.#peers().find((peer) => peer.context === context);
    if (!maker || maker === this || !maker.#isLive()) return false;
    const { source } = maker.#options;
    const there = source.identity();
    return there !== null && isSameCluster(cluster, there) && source.watches(workload.namespace);
  }

  #peopleOf(source: Source, store: ChangeStore): RightsCache | null {
    if (!source.reviewer) return null;
    return new RightsCache({
      reviewer: source.reviewer,
      namespaces: (): string[] => {
        this.#evidence.index.refreshForLists();
        return this.#counts.namespaces();
      },
      pastNamespaces(): string[] {
        const cluster = source.identity();
        return cluster ? store.namespaces(cluster) : [];
      },
    });
  }

  #isLive(): boolean {
    return this.sourceStatus().state === 'live';
  }

  #readMetrics(): Promise<void> {
    const steps = this.#path.follower.followed().flatMap((change) => change.steps);
    return this.#evidence.readMetrics(
      steps.flatMap(({ workload, container }) => this.#evidence.index.byName(workload, container)?.container ?? []),
    );
  }

  #tendDatabase(): void {
    const { database, guest, onError, onRecovery } = this.#options;
    database.recover();
    if (!guest && database.wasWrittenElsewhere()) this.#changed();
    if (database.problem === this.#storageProblem) return;
    this.#storageProblem = database.problem;
    this.#notifier.note('status');
    this.#notifier.note('changes');
    if (guest) return;
    if (database.problem) onError(database.problem);
    else onRecovery?.('Changes can be recorded again.');
  }

  #flush(): void {
    if (this.#statusMayDiffer) {
      this.#statusMayDiffer = false;
      const status = this.sourceStatus();
      // Health checks are no records, so the inventory tells nobody when their files change.
      if (status.kind === 'files') this.#notifier.note('containers');
      if (JSON.stringify(status) !== this.#lastStatus) {
        this.#lastStatus = JSON.stringify(status);
        this.#notifier.note('status');
        this.#options.onStatus?.(status);
      }
    }
    this.#notifier.flush();
  }
}
