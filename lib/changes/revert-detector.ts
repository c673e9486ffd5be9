import type { Standing } from '../history/change-store';
import { isProbedeckError } from '../model/api/errors';

import type { ClusterIdentity } from '../model/kubernetes/records';
import type { Writer } from '../sources/source';
import type { WritePathOptions } from './write-path';
import { reviewSite } from './reverts';

const READS_AT_ONCE = 10;
const READ_AGAIN_MS = { failed: 10_000, unwatched: 60_000, gone: 60 * 60_000 };

interface Look {
  /** The target's UID and generation in the cache, if it was there. */
  version: string | undefined;
  dueAt: number;
}

/**
 * Notices when a change is taken back, however long after. A target is read when the cache shows that its spec has
 * moved on, or by the clock where it is not watched.
 */
export class RevertDetector {
  readonly #options: WritePathOptions;
  #looks = new Map<string, Look>();

  constructor(options: WritePathOptions) {
    this.#options = options;
  }

  async check(): Promise<void> {
    const { source, store } = this.#options;
    const cluster = source.identity();
    const { kind, state } = source.status();
    // What becomes of an edit to a file is for its version control to say.
    if (!cluster || !source.writer || state !== 'live' || kind === 'files') return;
    const standing = store.standing(cluster);
    const sites = new Set(standing.map(({ site }) => site));
    this.#looks = new Map([...this.#looks].filter(([site]) => sites.has(site)));
    for (const each of standing.filter((site) => this.#isDue(site)).slice(0, READS_AT_ONCE)) {
      const version = this.#versionOf(each);
      const waitMs = await this.#review(source.writer, cluster, each);
      const dueAt = Date.now() + (waitMs ?? (version ? Infinity : READ_AGAIN_MS.unwatched));
      this.#looks.set(each.site, { version, dueAt });
    }
  }

  #versionOf({ target }: Standing): string | undefined {
    const record = this.#options.lookup.recordOf(target);
    return record ? `${record.ref.uid} ${record.generation}` : undefined;
  }

  #isDue(standing: Standing): boolean {
    const version = this.#versionOf(standing);
    if (version === `${standing.target.uid} ${standing.generation}`) return false;
    const look = this.#looks.get(standing.site);
    return !look || look.version !== version || Date.now() >= look.dueAt;
  }

  /** Resolves to how long to wait before another try, if this one told nothing. */
  async #review(writer: Writer, cluster: ClusterIdentity, { site, target }: Standing): Promise<number | undefined> {
    const { source, store, onChange } = this.#options;
    const applied = store.appliedAt(cluster, site).length;
    try {
      const manifest = await writer.read(target);
      const altered = store.atomically(() => {
        const latest = store.appliedAt(cluster, site);
        // A change of our own that was under way meanwhile could pass for a revert.
        if (store.pendingAt(cluster, site).length > 0 || latest.length !== applied) return null;
        const reviewed = reviewSite(site, latest, manifest, source.now());
        store.save(...reviewed);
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
