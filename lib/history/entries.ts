import type { FailureKind } from '../model/probe/failure';
import type { ProbeType } from '../model/probe/probe';
import type { PodSetup, ProbeHistory } from '../model/probe/probe-history';
import type { RevisionHealth } from '../model/kubernetes/revisions';
import type { Ending } from '../model/api/verdict';
import type { OomKill } from '../model/kubernetes/resources';

/** What one look at a container shows. Any of it may have been seen before. Times are in milliseconds. */
export interface HistoryEntries {
  /** `total` is the event's running count. */
  failures: {
    podUid: string;
    event: string;
    total: number;
    probe: ProbeType;
    kind: FailureKind;
    since: number;
    at: number;
    startedAt: number | null;
    /** The kubelet does not count an error towards the threshold. */
    errored: boolean;
  }[];
  terminations: {
    podUid: string;
    pod: string;
    at: number;
    lifetime: number | null;
    exitCode: number;
    ending: Ending;
    oomKill: OomKill | null;
  }[];
  starts: { podUid: string; at: number; seconds: number }[];
  setups: { podUid: string; since: number; at: number; setup: PodSetup }[];
  disturbances?: ProbeHistory['disturbances'];
  rollouts: { versionUid: string; sequence: number; at: number; label: string }[];
  revisions: ({ versionUid: string; at: number } & RevisionHealth)[];
}
