import type { FailureKind } from '../model/failure';
import { handlerTypeOf, portOf, type Probe, type ProbeType } from '../model/probe';
import { TROUBLES, type Cause, type Confidence, type Remedy } from '../model/verdict';
import type { WorkloadContainer } from '../model/workload';
import type { Context } from './context';
import { courseOf, type Course } from './course';
import { dominantFailures, type FailureEvent } from './events';
import { symptomsOf, type Symptom } from './trouble';

/** A symptom that a probe accounts for, with the way in which that probe mostly fails. */
export interface Fault extends Symptom {
  probe: ProbeType;
  /** The probe as it was written, whatever a mesh made of it. */
  settings: Probe;
  port: number | null;
  kind: FailureKind;
  /** The newest event of that kind. */
  latest: FailureEvent;
  /** All of that kind. */
  events: FailureEvent[];
  course: Course;
  /** A mesh's agent answered 500, which it does for a refusal and a timeout as well as for the app's own 500. */
  opaque: boolean;
}

export interface Evidence extends Context {
  container: WorkloadContainer;
  /** Worst first; never empty. */
  symptoms: [Symptom, ...Symptom[]];
  /** The faults behind the worst kind of trouble. */
  faults: Fault[];
}

export interface Diagnosis {
  cause: Cause;
  confidence: Confidence;
  summary: string;
  /** What speaks for this cause in particular. What was seen in general is added to it. */
  because?: string[];
  alternatives?: Cause[];
  advice?: string;
  remedy?: Remedy | null;
}

/** Recognises one cause, or returns null. */
export type CauseRule = (evidence: Evidence) => Diagnosis | null;

function faultOf(container: WorkloadContainer, symptom: Symptom, { now, metrics }: Context): Fault | null {
  const { replica, probe } = symptom;
  const dominant = probe && dominantFailures(replica, probe);
  const latest = dominant?.events[0];
  if (!probe || !dominant || !latest) return null;
  const running = replica.spec.probes[probe] ?? {};
  const settings = handlerTypeOf(running) ? running : { ...container.spec.probes[probe], ...running };
  return {
    ...symptom,
    ...dominant,
    probe,
    settings,
    latest,
    port: portOf(settings, replica.spec.ports),
    course: courseOf(symptom, now, metrics?.(replica.pod.ref.uid)?.probes[probe]),
    opaque: replica.spec.meshed && latest.signal.status === 500,
  };
}

/** Null for a container with nothing wrong. */
export function gatherEvidence(container: WorkloadContainer, context: Context): Evidence | null {
  const all = container.replicas.flatMap((replica) => symptomsOf(replica, context.now));
  // What the present template does matters more than what a template on its way out did.
  const current = all.filter(({ replica }) => !replica.outdated);
  const [worst, ...rest] = (current.length > 0 ? current : all).sort(
    (a, b) => TROUBLES.indexOf(a.trouble) - TROUBLES.indexOf(b.trouble),
  );
  if (!worst) return null;
  const faults = [worst, ...rest]
    .filter(({ trouble }) => trouble === worst.trouble)
    .flatMap((symptom) => faultOf(container, symptom, context) ?? []);
  return { ...context, container, symptoms: [worst, ...rest], faults };
}
