import type { Ending } from './verdict';

export const HISTORY_RANGES = ['15m', '1h', '6h', '24h', '14d'] as const;
export type HistoryRange = (typeof HISTORY_RANGES)[number];

export const RANGE_SECONDS: Record<HistoryRange, number> = {
  '15m': 900,
  '1h': 3600,
  '6h': 6 * 3600,
  '24h': 86400,
  '14d': 14 * 86400,
};

/** Counts in equal spans of time, oldest first. Failures are lower bounds, spread evenly over the time they fell in. */
export interface Activity {
  failures: number[];
  terminations: number[];
}

export interface PastTermination {
  at: string;
  pod: string;
  lifetimeSeconds: number | null;
  exitCode: number;
  ending: Ending;
}

export interface PastStart {
  at: string;
  /** From the container's start to its being ready, at most. */
  seconds: number;
}

export interface Mark {
  at: string;
  type: 'change' | 'rollout';
  label: string;
}

export interface ContainerHistory extends Activity {
  from: string;
  to: string;
  /** The latest of each, newest first. */
  terminationList: PastTermination[];
  starts: PastStart[];
  marks: Mark[];
}
