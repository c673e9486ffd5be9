import { BatchService } from '../changes/batch/batch-service';
import { ChangeService } from '../changes/change-service';
import { WritePath } from '../changes/write-path';
import { BatchStore } from '../history/batch-store';
import { ChangeStore } from '../history/change-store';
import type { Database } from '../history/database';
import { DEFAULT_LIMITS } from '../history/history-writer';
import type { StoredChange } from '../history/stored-change';
import type { Risk } from '../model/change';
import type { Marks } from '../model/context';
import { isoTime } from '../model/format';
import type { Actor, Identity, Viewer } from '../model/people';
import { isSameCluster } from '../model/records';
import type { SourceStatus, Status, Topic } from '../model/status';
import type { MetricsReader } from '../sources/metrics/metrics-reader';
import type { Source } from '../sources/source';
import { AuditService } from './audit-service';
import { Census } from './census';
import { Chores } from './chores';
import type { Config } from './config/config';
import { ContainerService } from './container-service';
import { ExportService } from './export-service';
import { HealthCheckService } from './health-check-service';
import { Inquiry } from './inquiry';
import { Notifier } from './notifier';
import { ownStatus } from './own-status';
import { People } from './people';
import { TriageService } from './triage-service';
import type { Workings } from './workings';

/** Browsers hear of changes this often at most, however busy the cluster. */
const FLUSH_MS = 400;
const CATCH_UP_MS = 100;
const BATCH_MS = 1000;
const RIGHTS_MS = 1000;
const AGE_MS = 2000;
const AUDIT_MS = 5000;
const METRICS_MS = 10_000;
const PRUNE_MS = 10 * 60_000;

export interface DeckOptions {
  source: Source;
  config: Config;
  database: Database;
  metrics: MetricsReader | null;
  historyDays?: number;
  readOnly: boolean;
  /** What the config file says of its context. */
  marks?: Marks;
  label: string | null;
  /** Its database is another deck's, which looks for other servers' writes in it, and closes it. */
  guest?: boolean;
  /** All of its server's decks, itself included. Two of them may lead to one cluster. */
  peers?(): Deck[];
  /** Hears of every change in the source's status. */
  onStatus?(status: SourceStatus): void;
  /** Hears of each change that this server records, or moves to another state. */
  onMove?(change: StoredChange): void;
  /** Hears of a failure in work that no request is waiting for. */
  onError(message: string): void;
  /** Hears that such a failure is over. */
  onRecovery?(message: string): void;
}

function whyReadOnly({ source, readOnly, marks }: DeckOptions): string | null {
  if (!source.writer) return 'This is a dump or a stream, so nothing can be changed.';
  return readOnly ? 'Probedeck was started with --read-only.' : (marks?.readOnly ?? null);
}

function standingRisks({ marks }: DeckOptions): Risk[] {
  return marks?.protected ? [{ code: 'protected', message: marks.protected }] : [];
}

/** One source, wired to everything that reads or changes it. */
export class Deck {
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
  readonly workings: Workings;
  readonly #path: WritePath;
  readonly #options: DeckOptions;
  readonly #notifier = new Notifier();
  readonly #inquiry: Inquiry;
  readonly #chores: Chores;
  readonly #census = new Census();
  /** Null for a source that knows no rights. */
  readonly #people: People | null;
  readonly #stopping = new AbortController();
  #streams = 0;
  #statusMayDiffer = false;
  #lastStatus = '';
  #storageProblem: string | null = null;

  constructor(options: DeckOptions) {
    const { source, database, metrics, historyDays: days } = options;
    const readOnly = whyReadOnly(options);
    this.#options = options;
    this.context = source.context;
    this.marks = { readOnly, protected: options.marks?.protected ?? null };
    // The database's problem is told once, not by each chore that meets it.
    this.#chores = new Chores((message) => message === database.problem || options.onError(message));
    this.#inquiry = new Inquiry({
      source,
      config: options.config,
      database,
      metrics,
      readOnly,
      limits: { ...DEFAULT_LIMITS, days },
      notifier: this.#notifier,
    });
    this.#inquiry.board.keep(this.#census);
    this.workings = { source, database, board: this.#inquiry.board };
    const writing = {
      source,
      store: new ChangeStore(database, options.onMove),
      lookup: this.#inquiry.board,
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
    this.audit = new AuditService(source, this.#inquiry.board);
    this.healthChecks = new HealthCheckService(source, options.config.audit, this.changes);
    this.containers = new ContainerService(source, this.#inquiry, this.changes);
    this.triage = new TriageService(source, this.#inquiry);
  }

  start(): void {
    const { board, chronicle, tester } = this.#inquiry;
    const { signal } = this.#stopping;
    this.#options.source.start({
      upsert: (record) => board.inventory.upsert(record),
      remove: (uid) => board.inventory.remove(uid),
      statusChanged: () => (this.#statusMayDiffer = true),
    });
    this.#chores.every(AGE_MS, () => chronicle.tend());
    this.#chores.every(CATCH_UP_MS, () => board.catchUp(signal));
    this.#chores.every(FLUSH_MS, () => chronicle.record());
    this.#chores.every(FLUSH_MS, () => this.#flush());
    this.#chores.every(AGE_MS, () => board.age(signal));
    this.#chores.every(AUDIT_MS, () => this.sourceStatus().synced && this.audit.prepare(signal));
    this.#chores.every(AGE_MS, () => this.#tendDatabase());
    this.#chores.every(AGE_MS, () => this.#path.follower.follow((change) => this.#leavesToPeer(change)));
    this.#chores.every(AGE_MS, () => this.#path.sentry.patrol());
    this.#chores.every(RIGHTS_MS, () => this.#people?.tend());
    this.#chores.every(BATCH_MS, () => this.batches.runner.run());
    this.#chores.every(
      AGE_MS,
      () => ['live', 'snapshot'].includes(this.sourceStatus().state) && this.#inquiry.readSomeLogs(),
    );
    this.#chores.every(METRICS_MS, () => this.#isLive() && this.#readMetrics());
    this.#chores.every(PRUNE_MS, () => tester.forgetOld());
  }

  /** Gathers at once what a running server gathers over time, for a caller that looks only once. */
  async gatherEvidence(mostLogs: number): Promise<void> {
    for (let read = 0, more = 1; more > 0 && read < mostLogs; read += more) more = await this.#inquiry.readSomeLogs();
    await this.#readMetrics();
    await this.#inquiry.board.age(this.#stopping.signal);
  }

  stop(): void {
    this.#stopping.abort();
    this.#chores.stop();
    this.#inquiry.chronicle.stop();
    this.#options.source.stop();
    if (!this.#options.guest) this.#options.database.close();
  }

  /** Only its own changes count, or one stall would hold every context for that cluster. */
  isBusy(): boolean {
    return (
      this.#streams > 0 ||
      this.#inquiry.tester.isTesting() ||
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
    const { board, metrics } = this.#inquiry;
    board.refreshForLists();
    const status: Status = {
      source: source.status(viewer),
      label,
      readOnly: whyReadOnly(this.#options) ?? database.problem,
      protected: this.marks.protected,
      forbidden: null,
      storage: { problem: database.problem },
      now: isoTime(source.now()),
      metrics: metrics && { problem: metrics.problem },
      ...this.#census.of(viewer),
      healthChecks: this.healthChecks.count(viewer),
    };
    return ownStatus(status, viewer, Boolean(viewer.identity && this.#people?.isPartial(viewer.identity)));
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

  #peers(): Deck[] {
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

  #peopleOf(source: Source, store: ChangeStore): People | null {
    if (!source.reviewer) return null;
    return new People({
      reviewer: source.reviewer,
      namespaces: (): string[] => {
        this.#inquiry.board.refreshForLists();
        return this.#census.namespaces();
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
    return this.#inquiry.readMetrics(
      steps.flatMap(({ workload, container }) => this.#inquiry.board.byName(workload, container)?.container ?? []),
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
