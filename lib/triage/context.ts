import type { ReplicaMetrics } from '../model/metrics';
import type { ProbeTest } from '../model/probe-test';
import type { NodeRecord } from '../model/records';
import type { LogClues } from './log-clues';

/** Another workload that is failing on a node, and only there. */
export interface Neighbour {
  namespace: string;
  workload: string;
  since: number;
}

/** What history knows of a container. */
export interface Past {
  /** The longest that a start which ended well has taken, in seconds. */
  longestStart: number | null;
  troubledBefore(time: number): boolean;
}

/** All that triage may know beyond the container's own records. Any of it may be missing. */
export interface Context {
  now: number;
  node?(name: string): NodeRecord | undefined;
  neighbours?(node: string): Neighbour[];
  metrics?(podUid: string): ReplicaMetrics | undefined;
  past?(): Past;
  /** Newest first, and of the app as it is now. */
  tests?: ProbeTest[];
  log?: LogClues;
  kubectlFlags?: string[];
}
