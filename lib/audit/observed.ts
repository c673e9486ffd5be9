import type { FailureCount } from '../model/api/container';
import type { Tuning } from '../model/api/tuning';
import type { Cause, CauseTraits, Remedy, Trouble } from '../model/api/verdict';
import type { Probes } from '../model/probe/probe';

/** What has been seen of a running container. */
export interface Observed {
  now: number;
  /** The longest time from a start to being ready. */
  startSeconds: number | null;
  failures: FailureCount[];
  /** The pods whose last termination was a liveness kill. */
  livenessKills: { podUid: string; at: number }[];
  /** All liveness kills of the last day. The count is a lower bound. */
  killsInDay: { count: number; lastAt: number } | null;
  trouble: Trouble | null;
  cause: Cause | null;
  traits: CauseTraits | null;
  /** `isSafe` says that the remedy is Triage's first choice, and needs nobody to read the verdict. */
  verdict: { remedy: Remedy | null; isSafe: boolean } | null;
  /** Its measured headroom. Null where nothing runs. */
  tuning: Tuning | null;
  /** What its headroom would be with other probes. */
  tuningWith(probes: Probes): Tuning | null;
}

export const NOTHING_OBSERVED: Observed = {
  now: 0,
  startSeconds: null,
  failures: [],
  livenessKills: [],
  killsInDay: null,
  trouble: null,
  cause: null,
  traits: null,
  verdict: null,
  tuning: null,
  tuningWith: () => null,
};
