import type { ProbeTest } from '../model/probe/probe-test';
import type { Ending } from '../model/api/verdict';
import type { OomKill } from '../model/kubernetes/resources';
import type { RevisionHealth } from '../model/kubernetes/revisions';
import type { Peers } from './peers/peers';
import type { LogReading } from './signatures/log';
import type { ObservationContext, PodPast } from './symptoms/observation-context';

/** What history knows of a container. */
export interface ContainerPast extends PodPast {
  /** The longest that a successful startup has taken, in seconds. */
  longestStart(): number | null;
  livenessKills(since: number): { podUid: string; at: number }[];
  troubledBefore(time: number): boolean;
  /** Who ended most of its instances since then, of those where that is certain. */
  usualEnding(since: number): Ending['by'] | null;
  /** Since then, the longest life under each memory limit that ended in an OOM kill. */
  oomKills(since: number): OomKill[];
  /** By the UID of a ReplicaSet or ControllerRevision. */
  revisionHealth(uid: string): RevisionHealth | null;
}

/** All that triage may know beyond the container's own records. Any of it may be missing. */
export interface TriageContext extends ObservationContext {
  peers?: Peers;
  past?: ContainerPast;
  /** Newest first, and of the app as it is now. */
  tests?: ProbeTest[];
  log?: LogReading;
  /** Its log has yet to be asked for. */
  logIsDue?: boolean;
  kubectlFlags?: string[];
}
