import type { Config } from '../config/config';
import type { Database } from '../history/database';
import type { StoredChange } from '../history/stored-change';
import type { ContextRestrictions } from '../model/api/context';
import type { SourceStatus } from '../model/api/status';
import type { MetricsReader } from '../sources/metrics/metrics-reader';
import type { Source } from '../sources/source';
import type { RenderedCheckout } from './git/rendered-checkout';

export interface EngineListeners {
  /** Called when the source's status changes. */
  onStatus?(status: SourceStatus): void;
  /** Called when this server records a change, or moves one to another state. */
  onMove?(change: StoredChange): void;
  /** Called for a failure in background work. */
  onError(message: string): void;
  /** Called when such a failure has ended. */
  onRecovery?(message: string): void;
}

export interface EngineOptions extends EngineListeners {
  source: Source;
  config: Config;
  database: Database;
  /** The database belongs to another engine, which reports its problems and closes it. */
  sharesDatabase?: boolean;
  metrics: MetricsReader | null;
  historyDays?: number;
  readOnly: boolean;
  /** What the config file says of its context. */
  restrictions?: ContextRestrictions;
  label: string | null;
  /** That of --repo. */
  checkout?: RenderedCheckout;
}

export function whyReadOnly({ source, readOnly, restrictions }: EngineOptions): string | null {
  if (!source.writer) return 'This source is a dump or standard input, so nothing can be changed.';
  return readOnly ? 'Probedeck was started with --read-only.' : (restrictions?.readOnly ?? null);
}
