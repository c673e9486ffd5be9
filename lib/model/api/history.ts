import { countOf, sumOf } from '../text/format';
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

/** Of a container's terminations, starts and rollouts, only the latest so many are listed. */
export const MAX_LISTED = 50;

export interface Period {
  from: string;
  to: string;
}

/** Counts in equal spans of time, oldest first. Failures are lower bounds, spread evenly over the time they fell in. */
export interface Activity extends Period {
  /** The times that were not watched, or whose history is no longer kept. Oldest first. */
  gaps: Period[];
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

export interface HistoryMark {
  at: string;
  type: 'change' | 'rollout';
  label: string;
}

export interface ContainerHistory extends Activity {
  /** The latest of each, newest first. */
  terminationList: PastTermination[];
  starts: PastStart[];
  marks: HistoryMark[];
  /** Those that are counted, but too old for the list. */
  earlierTerminations: (Period & { count: number }) | null;
}

export function describeCount(count: number, noun: string, isLowerBound: boolean): string {
  if (!isLowerBound) return countOf(count, noun);
  return count > 0 ? `at least ${countOf(count, noun)}` : `no ${noun} seen`;
}

export function describeTotals({ failures, terminations, gaps }: Activity): { failures: string; terminations: string } {
  return {
    failures: describeCount(sumOf(failures), 'probe failure', true),
    terminations: describeCount(sumOf(terminations), 'termination', gaps.length > 0),
  };
}
