import type { Headroom } from '../model/api/tuning';
import type { WorkloadContainer } from '../model/kubernetes/workload';
import type { Evidence } from '../model/probe/evidence';
import type { Probes } from '../model/probe/probe';
import type { ProbeEdits } from '../model/probe/probe-edit';

export interface TuningInput {
  container: WorkloadContainer;
  evidence: Evidence;
  /** With the edits that were advised so far. */
  probes: Probes;
}

/** One headroom, and what to do about it. */
export interface Advice {
  headroom: Headroom;
  change?: { edits: ProbeEdits; reasoning: string };
  /** How to get more evidence, or what stands in the way of a change. */
  nextStep?: string;
}

/** With fewer, nothing is called fine or made stricter. A fault shows sooner than its absence does. */
export const MIN_ATTEMPTS = 20;
/** What uses more of its limit than this is tight. The advice leaves it at half or less, so it is given only once. */
export const TIGHT_SHARE = 2 / 3;
