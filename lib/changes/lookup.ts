import type { Finding } from '../model/audit';
import type { FindingShift } from '../model/change';
import type { Viewer } from '../model/people';
import type { SomeProbes } from '../model/probe';
import type { ObjectRef } from '../model/records';
import type { Link, WorkloadContainer } from '../model/workload';
import type { Context } from '../triage/context';
import type { Known } from './plan';

/** How the write path reads the cache. */
export interface Lookup {
  /** Throws "not-found", also for a container that the viewer may not see. */
  byId(viewer: Viewer, id: string): Known;
  byName(workload: ObjectRef, container: string): Known | undefined;
  /** The containers whose probes are held at a site. */
  atSite(site: string): WorkloadContainer[];
  /** The workload or owner that has this name now. */
  recordOf(ref: ObjectRef): Link['record'];
  contextOf(container: WorkloadContainer): Context;
  readonly auditor: {
    findingsOf(known: Known): Finding[];
    /** What its audit would gain and lose if it had these probes. */
    shift(known: Known, probes: SomeProbes): FindingShift;
  };
}
