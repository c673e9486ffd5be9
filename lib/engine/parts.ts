import { PermissionCache } from '../auth/permission-cache';
import { BatchRunner, type BatchTools } from '../changes/batch/runner';
import { Follower } from '../changes/following/follower';
import { ReadBack } from '../changes/sending/read-back';
import { RevertDetector } from '../changes/following/revert-detector';
import { WritePath, type WritePathOptions } from '../changes/write-path';
import { BatchStore } from '../history/batch-store';
import { ChangeStore } from '../history/change-store';
import { DEFAULT_LIMITS } from '../history/history-writer';
import type { Source } from '../sources/source';
import { whyReadOnly, type EngineOptions } from './engine-options';
import { EvidenceCollector } from './evidence/evidence-collector';
import { EvidenceStore } from './evidence/evidence-store';
import { HistoryQueries } from './history/history-queries';
import { HistoryRecorder } from './history/history-recorder';
import { Auditor } from './indexes/auditor';
import { ContainerCounts } from './indexes/container-counts';
import { ContainerIndex } from './indexes/container-index';
import { FindingIndex } from './indexes/finding-index';
import { TuningIndex } from './indexes/tuning-index';
import { LatencyCollector } from './latency/latency-collector';
import { recordTest } from './latency/test-latency';
import { StatusMonitor } from './monitors/status-monitor';
import { StorageMonitor } from './monitors/storage-monitor';
import { Notifier } from './notifier';
import type { Siblings } from './siblings';
import { verdictFor } from './views/viewer-assessment';

// Each part is given only parts that were made before it, so none of them forms a circle.

export interface ReadParts {
  source: Source;
  notifier: Notifier;
  history: HistoryQueries;
  recorder: HistoryRecorder;
  evidence: EvidenceStore;
  index: ContainerIndex;
  tunings: TuningIndex;
  auditor: Auditor;
  findings: FindingIndex;
  counts: ContainerCounts;
  collector: EvidenceCollector;
}

interface WriteParts {
  writing: BatchTools;
  follower: Follower;
  revertDetector: RevertDetector;
  batchRunner: BatchRunner;
}

export interface EngineParts extends ReadParts, WriteParts {
  /** Null for a source that has no permissions to check. */
  permissions: PermissionCache | null;
  /** Null without metrics. */
  latencyCollector: LatencyCollector | null;
  statusMonitor: StatusMonitor;
  storageMonitor: StorageMonitor;
}

function readParts(options: EngineOptions): ReadParts {
  const { source, config, database, metrics, historyDays: days } = options;
  const notifier = new Notifier();
  const history = new HistoryQueries(source, database);
  const recorder = new HistoryRecorder(source, database, history, { ...DEFAULT_LIMITS, days });
  const evidence = new EvidenceStore({
    source,
    database,
    history,
    historyDays: days,
    metrics,
    readOnly: whyReadOnly(options),
    notifier,
  });
  const index = new ContainerIndex({
    source,
    config,
    evidence,
    onRecords: (container, former) => recorder.enqueue(container, former),
    onChange: (namespace) => notifier.noteIn(namespace, 'containers'),
  });
  const tunings = index.keep(
    new TuningIndex({
      evidenceOf: (container) => index.evidenceOf(container),
      verdictOf: (known, viewer) => verdictFor(known, config, viewer),
      onNewAdvice: (row) => index.renew(row),
      onChange: (namespace) => notifier.noteIn(namespace, 'tuning'),
    }),
  );
  recorder.onRecorded((id) => tunings.noteEvidence(id));
  evidence.latency.onUpdate((id) => tunings.noteEvidence(id));
  const auditor = new Auditor(config, index, tunings);
  const findings = index.keep(new FindingIndex(auditor));
  const counts = index.keep(new ContainerCounts());
  const collector = new EvidenceCollector(index, evidence, notifier);
  return { source, notifier, history, recorder, evidence, index, tunings, auditor, findings, counts, collector };
}

function writeParts(options: EngineOptions, { index, tunings, auditor }: ReadParts, siblings: Siblings): WriteParts {
  const { source, config, database, restrictions } = options;
  const shared: WritePathOptions = {
    source,
    store: new ChangeStore(database, options.onMove),
    lookup: index,
    auditor,
    tunings,
    readOnly: whyReadOnly(options),
    contextRisks: restrictions?.protected ? [{ code: 'protected', message: restrictions.protected }] : [],
    onChange: (namespaces) => siblings.notifyOfChanges(namespaces),
  };
  const readBack = new ReadBack(shared);
  const path = new WritePath(shared, readBack);
  const writing = { ...shared, path, batches: new BatchStore(database), hasSignIn: Boolean(config.signIn) };
  const follower = new Follower({
    ...shared,
    readBack,
    isSending: (id) => path.isSending(id),
    isFollowedElsewhere: (change) => siblings.isFollowedElsewhere(source, change),
  });
  return { writing, follower, revertDetector: new RevertDetector(shared), batchRunner: new BatchRunner(writing) };
}

function permissionsOf({ source, index, counts }: ReadParts, store: ChangeStore): PermissionCache | null {
  if (!source.reviewer) return null;
  return new PermissionCache({
    reviewer: source.reviewer,
    namespaces(): string[] {
      index.refreshForLists();
      return counts.namespaces();
    },
    pastNamespaces(): string[] {
      const cluster = source.identity();
      return cluster ? store.namespaces(cluster) : [];
    },
  });
}

export function createParts(options: EngineOptions, siblings: Siblings, signal: AbortSignal): EngineParts {
  const { database, metrics } = options;
  const read = readParts(options);
  const write = writeParts(options, read, siblings);
  const { tester, latency } = read.evidence;
  // A test may end after the database has been closed.
  tester.onEnd((ended) => signal.aborted || recordTest(latency, read.index.find(ended.containerId), ended));
  const onOutsideWrite = (): void => siblings.notifyOfChanges();
  return {
    ...read,
    ...write,
    permissions: permissionsOf(read, write.writing.store),
    latencyCollector: metrics && new LatencyCollector({ ...read, latency, database, metrics, signal }),
    statusMonitor: new StatusMonitor(options, read.notifier),
    storageMonitor: new StorageMonitor({ ...options, onOutsideWrite }, read.notifier),
  };
}
