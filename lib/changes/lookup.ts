import type { Finding } from '../model/api/audit';
import type { FindingShift } from '../model/api/change';
import type { Viewer } from '../model/api/people';
import type { SomeProbes } from '../model/probe/probe';
import type { ObjectRef } from '../model/kubernetes/records';
import type { OwnerLink, WorkloadContainer } from '../model/kubernetes/workload';
import type { TriageContext } from '../triage/context';
import type { Known } from './plan';

/** How the write path reads the cache. */
export interface Lookup {
  /** Throws "not-found", also for a container that the viewer may not see. */
  byId(viewer: Viewer, id: string): Known;
  byName(workload: ObjectRef, container: string): Known | undefined;
  /** The containers whose probes are held at a site. */
  atSite(site: string): WorkloadContainer[];
  /** The workload or owner that has this name now. */
  recordOf(ref: ObjectRef): OwnerLink['record'];
  contextOf(container: WorkloadContainer): TriageContext;
}

export interface FindingLookup {
  findingsOf(known: Known): Finding[];
  /** The findings that it would gain and lose if it had these probes. */
  shift(known: Known, probes: SomeProbes): FindingShift;
}
