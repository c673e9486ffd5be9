import { BatchService } from '../changes/batch/batch-service';
import { ChangeService } from '../changes/change-service';
import type { ContextRestrictions } from '../model/api/context';
import { ProbedeckError } from '../model/api/errors';
import type { Actor, Identity, Viewer } from '../model/api/people';
import type { SourceStatus, Status, Topic } from '../model/api/status';
import { isoTime } from '../model/text/format';
import { whyReadOnly, type EngineOptions } from './engine-options';
import type { EngineInternals } from './internals';
import { createParts, type EngineParts } from './parts';
import { jobsOf } from './jobs';
import { Scheduler } from './scheduler';
import { AuditService } from './services/audit-service';
import { ContainerService } from './services/container-service';
import { ExportService } from './services/export-service';
import type { GitService } from './services/git-service';
import { HealthCheckService } from './services/health-check-service';
import { MeasurementService } from './services/measurement-service';
import { TriageService } from './services/triage-service';
import { TuningService } from './services/tuning-service';
import { Siblings } from './siblings';
import { statusFor } from './views/viewer-status';

/** One cluster or set of files, with the services that routes and commands call. See parts.ts and jobs.ts. */
export class Engine {
  /** Null for files. */
  readonly context: string | null;
  readonly restrictions: ContextRestrictions;
  readonly containers: ContainerService;
  readonly triage: TriageService;
  readonly audit: AuditService;
  readonly tuning: TuningService;
  readonly measurements: MeasurementService;
  readonly healthChecks: HealthCheckService;
  readonly changes: ChangeService;
  readonly batches: BatchService;
  readonly exports: ExportService;
  readonly internals: EngineInternals;
  readonly #options: EngineOptions;
  readonly #siblings: Siblings;
  readonly #parts: EngineParts;
  readonly #scheduler: Scheduler;
  readonly #stopping = new AbortController();
  #streams = 0;

  constructor(options: EngineOptions, siblings = new Siblings()) {
    const { source, config, database, onError } = options;
    const parts = createParts(options, siblings, this.#stopping.signal);
    this.#options = options;
    this.#siblings = siblings;
    this.#parts = parts;
    // The storage monitor reports the database's problem once, for all the jobs that meet it.
    this.#scheduler = new Scheduler((message) => message === database.problem || onError(message));

    this.context = source.context;
    this.restrictions = { readOnly: whyReadOnly(options), protected: options.restrictions?.protected ?? null };
    this.internals = { source, database, index: parts.index, auditor: parts.auditor };
    this.changes = new ChangeService(parts.writing.path, parts.writing);
    this.batches = new BatchService(parts.writing, parts.batchRunner, config.ensure);
    this.exports = new ExportService({
      ...parts.writing,
      changes: this.changes,
      batches: this.batches,
      policy: config.ensure,
    });
    this.audit = new AuditService(parts);
    this.tuning = new TuningService(parts);
    this.measurements = new MeasurementService(parts, this.restrictions);
    this.healthChecks = new HealthCheckService(source, config.audit, this.changes);
    this.containers = new ContainerService(parts, this.changes);
    this.triage = new TriageService(parts);
  }

  start(): void {
    const { source, index, statusMonitor } = this.#parts;
    const { signal } = this.#stopping;
    signal.addEventListener('abort', this.#siblings.add(this.#parts));
    source.start({
      upsert: (record) => index.inventory.upsert(record),
      remove: (uid) => index.inventory.remove(uid),
      statusChanged: () => statusMonitor.markDirty(),
    });
    this.#scheduler.start(jobsOf(this.#parts, signal));
  }

  /** Collects now what a server collects over time, for a command that reads the source only once. */
  async collectEvidence(maxLogs: number): Promise<void> {
    const { collector, latencyCollector, index, recorder, tunings } = this.#parts;
    for (let read = 0, more = 1; more > 0 && read < maxLogs; read += more) more = await collector.readLogs();
    await collector.readMetrics([]);
    await index.reassessAll(this.#stopping.signal);
    await latencyCollector?.read('all');
    recorder.flushAll();
    recorder.recordDisturbances(index.troubled());
    await tunings.refresh(this.#stopping.signal);
  }

  stop(): void {
    const { source, database, sharesDatabase } = this.#options;
    this.#stopping.abort();
    this.#scheduler.stop();
    this.measurements.stopAll();
    this.#parts.recorder.stop();
    source.stop();
    if (!sharesDatabase) database.close();
  }

  /** Only its own changes count, or one stalled change would keep every context of that cluster connected. */
  isBusy(): boolean {
    const { evidence, follower, batchRunner } = this.#parts;
    return (
      this.#streams > 0 ||
      evidence.tester.isTesting() ||
      this.measurements.isRunning() ||
      follower.followed().some(({ context }) => context === this.context) ||
      batchRunner.active().length > 0
    );
  }

  /** Whoever holds the token acts as the kubeconfig's user, and sees the whole cache. With files, everybody does. */
  async personOf(identity: Identity | null): Promise<Actor> {
    const { permissions } = this.#parts;
    if (identity && permissions) return permissions.personOf(identity);
    return { name: identity?.name ?? this.sourceStatus().user ?? 'local user', identity, canSee: () => true };
  }

  /** It is loaded on first use, since every command has an engine and only the server commits. */
  async git(): Promise<GitService> {
    const { checkout, database } = this.#options;
    if (!checkout) throw new ProbedeckError('not-found', 'There is no checkout. Start Probedeck with --repo PATH.');
    const { GitService } = await import('./services/git-service');
    const { changes, batches, exports } = this;
    return new GitService({ ...this.#parts.writing, checkout, database, changes, batches, exports });
  }

  sourceStatus(): SourceStatus {
    return this.#options.source.status();
  }

  status(viewer: Viewer): Status {
    const { source, label, database } = this.#options;
    const { index, evidence, counts, permissions, latencyCollector } = this.#parts;
    index.refreshForLists();
    const status: Status = {
      source: source.status(viewer),
      label,
      readOnly: this.restrictions.readOnly ?? database.problem,
      protected: this.restrictions.protected,
      hasRepo: Boolean(this.#options.checkout),
      forbidden: null,
      storage: { problem: database.problem },
      now: isoTime(source.now()),
      metrics: evidence.metrics && { problem: evidence.metrics.problem ?? latencyCollector?.problem ?? null },
      ...counts.of(viewer),
      healthChecks: this.healthChecks.count(viewer),
    };
    return statusFor(status, viewer, Boolean(viewer.identity && permissions?.isPartial(viewer.identity)));
  }

  /** Calls `send` with the topics that the viewer should fetch again. Returns the function that unsubscribes. */
  subscribe(viewer: Viewer, send: (topics: Topic[]) => void): () => void {
    const { permissions, notifier } = this.#parts;
    const stopPermissions = viewer.identity && permissions?.subscribe(viewer.identity, send);
    const stopTopics = notifier.subscribe(viewer, send);
    this.#streams++;
    return () => {
      this.#streams--;
      stopPermissions?.();
      stopTopics();
    };
  }
}
