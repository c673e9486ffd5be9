import type { Job } from './scheduler';
import type { EngineParts } from './parts';

const SECOND = 1000;

/** Everything that an engine does in the background, in the order in which data flows. */
export function jobsOf(parts: EngineParts, signal: AbortSignal): Job[] {
  const { source, evidence, recorder, index, tunings, findings, collector, permissions, notifier } = parts;
  const { latencyCollector, follower, revertDetector, batchRunner, storageMonitor, statusMonitor } = parts;
  const isSynced = (): boolean => source.status().synced;
  const isLive = (): boolean => source.status().state === 'live';
  const hasLogs = (): boolean => isLive() || source.status().state === 'snapshot';

  return [
    // Records become rows with verdicts, and rows become recommendations and findings.
    { everyMs: 100, run: () => index.catchUp(signal) },
    { everyMs: 2 * SECOND, run: () => index.reassessInRotation(signal) },
    { everyMs: SECOND, run: () => tunings.refresh(signal), when: isSynced },
    { everyMs: SECOND, run: () => tunings.prepare(signal), when: isSynced },
    { everyMs: 5 * SECOND, run: () => findings.prepare(signal), when: isSynced },

    // Evidence is collected for the rows that need it. Their next assessment uses it.
    { everyMs: 2 * SECOND, run: () => collector.readLogs(), when: hasLogs },
    { everyMs: 10 * SECOND, run: () => collector.readMetrics(follower.containers()), when: isLive },
    { everyMs: 10 * SECOND, run: () => latencyCollector?.read('next'), when: () => isLive() && isSynced() },
    { everyMs: 600 * SECOND, run: () => evidence.tests.forgetOld() },
    { everyMs: 600 * SECOND, run: () => evidence.latency.prune() },

    // History is written.
    { everyMs: 2 * SECOND, run: () => storageMonitor.check() },
    { everyMs: 400, run: () => recorder.catchUp(signal) },
    { everyMs: 10 * SECOND, run: () => recorder.recordDisturbances(index.troubled()), when: isLive },
    { everyMs: 2 * SECOND, run: () => recorder.maintain() },

    // Changes are followed to their outcomes, and batches send their next items.
    { everyMs: 2 * SECOND, run: () => follower.follow() },
    { everyMs: 2 * SECOND, run: () => revertDetector.check() },
    { everyMs: SECOND, run: () => batchRunner.run() },

    // Browsers learn what to fetch again, no more often than this however busy the cluster is.
    { everyMs: SECOND, run: () => permissions?.refresh() },
    { everyMs: 400, run: () => statusMonitor.check() },
    { everyMs: 400, run: () => notifier.flush() },
  ];
}
