import type { Finding } from '../model/api/audit';
import type { FindingDiff } from '../model/api/change';
import type { Viewer } from '../model/api/people';
import type { Tuning } from '../model/api/tuning';
import type { Evidence } from '../model/probe/evidence';
import type { SomeProbes } from '../model/probe/probe';
import type { ObjectRef } from '../model/kubernetes/records';
import type { OwnerLink, WorkloadContainer } from '../model/kubernetes/workload';
import type { TriageContext } from '../triage/context';
import type { Assessment } from '../triage/assess';

export interface AssessedContainer {
  container: WorkloadContainer;
  /** Null while it is healthy. */
  assessment: Assessment | null;
}

/** How the write path reads the cache. */
export interface ContainerLookup {
  /** Throws "not-found", also for a container that the viewer may not see. */
  byId(viewer: Viewer, id: string): AssessedContainer;
  byName(workload: ObjectRef, container: string): AssessedContainer | undefined;
  /** The containers whose probes are held at a destination. */
  atDestination(id: string): WorkloadContainer[];
  /** The workload or owner that has this name now. */
  recordOf(ref: ObjectRef): OwnerLink['record'];
  contextOf(container: WorkloadContainer): TriageContext;
  evidenceOf(container: WorkloadContainer): Evidence;
}

export interface FindingLookup {
  findingsOf(known: AssessedContainer): Finding[];
  /** The findings that it would gain and lose if it had these probes. */
  shift(known: AssessedContainer, probes: SomeProbes): FindingDiff;
}

export interface TuningLookup {
  /** Null for a container that has no probes. With no viewer, it rests on what every viewer may read. */
  tuningOf(known: AssessedContainer, viewer?: Viewer): Tuning | null;
}
