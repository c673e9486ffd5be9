import type { Manifest } from '../../../model/kubernetes/manifest';
import { ApiError, networkFailureOf, type ApiStatus } from '../client/api-error';
import { collectionPath } from '../client/api-paths';
import type { Freshness } from './freshness';
import type { ListOptions } from './list-pages';
import type { TimeLimits } from '../time-limits';

export interface WatchEvent {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  object: Manifest;
}

type WatchLine = WatchEvent | { type: 'ERROR'; object: ApiStatus };

/** The watch was accepted, and then ended with an ERROR event. */
export class WatchError extends ApiError {}

interface WatchOptions extends ListOptions {
  version: string | undefined;
  limits: TimeLimits;
  freshness: Freshness;
  onOpen(): void;
  onEvent(event: WatchEvent): void;
}

/** Follows one watch to its end, and updates `freshness`. Resolves to whether it ever settled. */
export async function watchOnce(options: WatchOptions, signal: AbortSignal): Promise<boolean> {
  const { client, kind, namespace, version, limits, freshness } = options;
  const timeoutSeconds = Math.round((limits.watchMs / 1000) * (1 + Math.random() / 3));
  const query = {
    watch: true,
    resourceVersion: version,
    allowWatchBookmarks: true,
    timeoutSeconds,
  };
  const timeoutMs = timeoutSeconds * 1000 + limits.watchOverdueMs;
  const currentBefore = freshness.currentAt;
  let [settled, heard] = [false, false];
  let settling: NodeJS.Timeout | undefined;

  const onOpen = (): void => {
    const openedAt = Date.now();
    freshness.stopLagTimer();
    settling = setTimeout(() => {
      settled = true;
      freshness.currentAt = openedAt;
      freshness.caughtUp();
    }, limits.watchSettleMs);
    options.onOpen();
  };
  const onLine = (line: WatchLine): void => {
    if (line.type === 'ERROR') throw new WatchError(line.object.code ?? 500, line.object, client.context);
    options.onEvent(line);
    heard = true;
    if (settled) freshness.currentAt = Date.now();
  };

  try {
    await client.lines({ path: collectionPath(kind, namespace), query, signal, timeoutMs }, { onOpen, onLine });
    if (settled) freshness.currentAt = Date.now();
  } catch (error) {
    if (signal.aborted) return settled;
    const fault = networkFailureOf(error);
    // Load balancers routinely close long connections. It is a problem only if resuming fails too.
    if (!settled || !fault || fault === 'garbled') throw error;
    if (fault === 'silent') {
      // Its headers may be all that ever came through.
      if (!heard) freshness.currentAt = currentBefore;
      freshness.fellBehind();
    }
  } finally {
    clearTimeout(settling);
  }
  return settled;
}
