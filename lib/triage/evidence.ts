import type { FailureKind } from '../model/failure';
import type { ProbeType } from '../model/probe';
import { TROUBLES, type Cause, type Confidence, type Remedy } from '../model/verdict';
import type { WorkloadContainer } from '../model/workload';
import { dominantFailures, type FailureEvent } from './events';
import { symptomsOf, type Symptom } from './trouble';

/** A symptom that a probe accounts for, with the way in which that probe mostly fails. */
export interface ProbeFault extends Symptom {
  probe: ProbeType;
  kind: FailureKind;
  /** Newest first. */
  events: FailureEvent[];
}

export interface Evidence {
  container: WorkloadContainer;
  now: number;
  /** Worst first; never empty. */
  symptoms: [Symptom, ...Symptom[]];
  /** The faults behind the worst kind of trouble. */
  faults: ProbeFault[];
  /** Those and the faults behind any lesser trouble. */
  allFaults: ProbeFault[];
}

export interface Diagnosis {
  cause: Cause;
  confidence: Confidence;
  summary: string;
  alternatives?: Cause[];
  remedy?: Remedy | null;
}

/** Recognises one cause, or returns null. */
export type CauseRule = (evidence: Evidence) => Diagnosis | null;

function faultOf(symptom: Symptom): ProbeFault[] {
  const { replica, probe } = symptom;
  const dominant = probe && dominantFailures(replica, probe);
  return dominant ? [{ ...symptom, probe, ...dominant }] : [];
}

/** Null for a container with nothing wrong. */
export function gatherEvidence(container: WorkloadContainer, now: number): Evidence | null {
  const all = container.replicas.flatMap((replica) => symptomsOf(replica, now));
  // What the present template does matters more than what a template on its way out did.
  const current = all.filter(({ replica }) => !replica.outdated);
  const [worst, ...rest] = (current.length > 0 ? current : all).sort(
    (a, b) => TROUBLES.indexOf(a.trouble) - TROUBLES.indexOf(b.trouble),
  );
  if (!worst) return null;
  const allFaults = [worst, ...rest].flatMap(faultOf);
  const faults = allFaults.filter(({ trouble }) => trouble === worst.trouble);
  return { container, now, symptoms: [worst, ...rest], faults, allFaults };
}
