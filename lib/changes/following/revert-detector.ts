import type { RevertibleStep } from '../../history/change-store';
import type { StoredChange } from '../../history/stored-change';
import { isProbedeckError } from '../../model/api/errors';
import type { ClusterIdentity } from '../../model/kubernetes/records';
import type { Writer } from '../../sources/source';
import { asRecorded } from '../actions/registry';
import type { WritePathOptions } from '../write-path';
import { findReverts, takenBackByRollback } from './reverts';

const READS_AT_ONCE = 10;
const READ_AGAIN_MS = { failed: 10_000, unwatched: 60_000, gone: 60 * 60_000 };

/** What changes when the target does, if the cache has it: its UID and generation, or in a file its record. */
type Version = string | object | undefined;

/** A file has no field managers. */
function asFileRevert(change: StoredChange): StoredChange {
  return change.state === 'reverted' ? { ...change, detail: 'The file was changed back to the old values.' } : change;
}

interface LastRead {
  version: Version;
  dueAt: number;
}

/**
 * Notices when a change is reverted, however long after. A target is read when the cache shows that its spec has
 * changed, or by the clock where it is not watched.
 */
export class RevertDetector {
  readonly #options: WritePathOptions;
  #lastReads = new Map<string, LastRead>();

  constructor(options: WritePathOptions) {
    this.#options = options;
  }

  async check(): Promise<void> {
    const { source, store } = this.#options;
    const cluster = source.identity();
    if (!cluster || !source.writer || source.status().state !== 'live') return;
    const steps = store.revertible(cluster);
    const destinationIds = new Set(steps.map(({ destinationId }) => destinationId));
    this.#lastReads = new Map([...this.#lastReads].filter(([destinationId]) => destinationIds.has(destinationId)));
    for (const each of steps.filter((step) => this.#isDue(step)).slice(0, READS_AT_ONCE)) {
      const version = this.#versionOf(each);
      const waitMs = await this.#review(source.writer, cluster, each);
      const dueAt = Date.now() + (waitMs ?? (version ? Infinity : READ_AGAIN_MS.unwatched));
      this.#lastReads.set(each.destinationId, { version, dueAt });
    }
  }

  #versionOf({ target, destinationId }: RevertibleStep): Version {
    const { source, lookup } = this.#options;
    if (source.status().kind === 'files') {
      const [container] = lookup.atDestination(destinationId);
      return container?.workload.record ?? source.healthChecks().find(({ uid }) => uid === target.uid);
    }
    const record = lookup.recordOf(target);
    return record ? `${record.ref.uid} ${record.generation}` : undefined;
  }

  #isDue(step: RevertibleStep): boolean {
    const version = this.#versionOf(step);
    if (version === `${step.target.uid} ${step.generation}`) return false;
    const last = this.#lastReads.get(step.destinationId);
    return !last || last.version !== version || Date.now() >= last.dueAt;
  }

  /** Resolves to how long to wait before another try, if this one failed. */
  async #review(
    writer: Writer,
    cluster: ClusterIdentity,
    { destinationId, target }: RevertibleStep,
  ): Promise<number | undefined> {
    const { source, store, onChange } = this.#options;
    const applied = store.appliedAt(cluster, destinationId).length;
    try {
      const manifest = await writer.read(target);
      const altered = store.atomically(() => {
        const latest = store.appliedAt(cluster, destinationId);
        // A change of our own that was in progress meanwhile could pass for a revert.
        if (store.pendingAt(cluster, destinationId).length > 0 || latest.length !== applied) return null;
        const recorded = latest[0] ? asRecorded(latest[0].steps[0], manifest) : manifest;
        const ofTarget = store.appliedTo(cluster, target);
        const reviewed = findReverts(destinationId, latest, recorded, source.now()).map(
          (change) => takenBackByRollback(change, ofTarget, manifest) ?? change,
        );
        store.save(...(source.status().kind === 'files' ? reviewed.map(asFileRevert) : reviewed));
        return reviewed;
      });
      if (!altered) return READ_AGAIN_MS.failed;
      if (altered.length > 0) onChange([target.namespace]);
      return undefined;
    } catch (error) {
      if (!isProbedeckError(error)) throw error;
      return READ_AGAIN_MS[error.code === 'not-found' || error.code === 'forbidden' ? 'gone' : 'failed'];
    }
  }
}
