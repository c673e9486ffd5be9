import type { FailureCount } from '../model/container';
import type { Cause, CauseTraits, Trouble } from '../model/verdict';

/** What has been seen of a running container. */
export interface Observed {
  now: number;
  /** The longest time from a start to being ready. */
  startSeconds: number | null;
  failures: FailureCount[];
  livenessKills: { podUid: string; at: number }[];
  trouble: Trouble | null;
  cause: Cause | null;
  traits: CauseTraits | null;
}

export const NOTHING_OBSERVED: Observed = {
  now: 0,
  startSeconds: null,
  failures: [],
  livenessKills: [],
  trouble: null,
  cause: null,
  traits: null,
};
