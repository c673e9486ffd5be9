import type { AssessedContainer } from '../../changes/lookup';
import type { Database } from '../../history/database';
import type { Source } from '../../sources/source';
import type { LatencyHistory } from './latency-history';

/** Reads the latency of a whole cluster into the history, a bounded part at a time. */
export interface Rotation {
  /** Rejects if nothing could be read. */
  read(extent: 'next' | 'all'): Promise<void>;
}

export interface LatencyTools {
  source: Source;
  database: Database;
  latency: LatencyHistory;
  /** Those that have probes. */
  rows(): AssessedContainer[];
  signal: AbortSignal;
}
