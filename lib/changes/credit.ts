import type { StoredChange, StoredStep } from '../history/stored-change';
import { describeHandler } from '../model/probe/describe-probe';
import { sameJson } from '../model/collections/json';
import { maskProbes } from '../model/masking/masking';
import type { Viewer } from '../model/api/people';
import { typesIn, withDefaults } from '../model/probe/probe';
import { isActive } from '../model/kubernetes/records';
import type { Replica, WorkloadContainer } from '../model/kubernetes/workload';
import { assess, type Assessment } from '../triage/assess';
import { traitsOf } from '../triage/causes/registry';
import type { TriageContext } from '../triage/context';
import { describeResponse } from '../triage/facts/describe';
import { isWeaker, templateOf } from './baseline';

// What a step may be credited with, and blamed for.

type Finding = Pick<StoredChange, 'state'> & { detail: string };
type Failure = Finding & Pick<StoredChange, 'verdict'> & { disproved: boolean };

function hadOtherRollout({ baseline, operator }: StoredStep, container: WorkloadContainer): boolean {
  return baseline !== null && baseline.template !== templateOf(container, operator);
}

/** For a container that has stayed well with the step. `proof` says for how long. */
export function creditFor(step: StoredStep, container: WorkloadContainer, proof: string): Finding {
  const { before, after, causeBefore, baseline } = step;
  if (causeBefore && hadOtherRollout(step, container))
    return { state: 'inconclusive', detail: `${proof} But another rollout came in between, and may be why.` };
  if (causeBefore && !baseline?.addresses) {
    const detail = `${proof} But nothing shows that this change ended the trouble, which may come back.`;
    return { state: 'inconclusive', detail };
  }
  if (typesIn(after).some((type) => isWeaker(before[type], after[type], causeBefore)))
    return { state: 'worked-around', detail: `${proof} But the check is weaker now, and may hide a fault.` };
  return { state: causeBefore ? 'cured' : 'settled', detail: proof };
}

/** Its verdict is stored, and so rests on no other namespace than the change's own. */
export function troubleIn(
  container: WorkloadContainer,
  replicas: Replica[],
  context: TriageContext,
): Assessment | null {
  const viewer: Viewer = { canSee: (name, sight) => name === container.workload.ref.namespace || sight === 'nodes' };
  const trouble = replicas.length > 0 ? assess({ ...container, replicas }, context, viewer) : null;
  // Pods that are refused stall the rollout, and say nothing of the probe.
  return trouble && !trouble.observation.refusal && !trouble.verdict.recovered ? trouble : null;
}

/** The probe that the step wrote, where that is what fails. */
function ownProbeFailure({ before, after }: StoredStep, { observation }: Assessment): string | null {
  const failure = observation.failures.find(({ probe }) => after[probe]);
  if (!failure) return null;
  const { probe } = failure;
  const handler = describeHandler(maskProbes(after)[probe] ?? {});
  return `The ${probe} probe that this change ${before[probe] ? 'edited' : 'added'} (${handler}) fails: ${describeResponse(failure)}.`;
}

/** For new pods that are in trouble. */
export function failureOf(step: StoredStep, assessment: Assessment): Failure {
  const { trouble, verdict } = assessment;
  const detail = step.causeBefore
    ? `It is still ${trouble}. ${verdict.summary}`
    : `It was well before, and now it is ${trouble}. ${ownProbeFailure(step, assessment) ?? verdict.summary}`;
  // A pod that is unready may be getting on with the longer start that the step allows it.
  return { state: 'not-cured', detail, verdict, disproved: trouble !== 'unready' && isSameTrouble(step, assessment) };
}

function isSameTrouble({ causeBefore, baseline }: StoredStep, { verdict, observation }: Assessment): boolean {
  const { blames } = traitsOf(verdict.cause);
  const sameProbe = observation.symptoms.some(({ probe }) => probe && baseline?.failing.includes(probe));
  return verdict.cause === causeBefore || (sameProbe && blames !== 'platform' && blames !== 'dependency');
}

function isInPlace({ after }: StoredStep, { spec }: WorkloadContainer): boolean {
  return typesIn(after).every((type) => {
    const [written, live] = [after[type], spec.probes[type]];
    return written && live ? sameJson(withDefaults(written), withDefaults(live)) : !written && !live;
  });
}

/** Null unless the trouble that went quiet after the step is back. `isLatest`: no change was made at its site since. */
export function relapseOf(
  step: StoredStep,
  container: WorkloadContainer,
  context: TriageContext,
  isLatest: boolean,
): Failure | null {
  const isUntouched = isLatest && !hadOtherRollout(step, container);
  if (!step.baseline || !(isUntouched || isInPlace(step, container))) return null;
  const replicas = container.replicas.filter(({ pod, outdated }) => isActive(pod) && !outdated);
  const assessment = troubleIn(container, replicas, context);
  if (!assessment) return null;
  // After another rollout, a new cause behind the same probe may be that rollout's.
  const isBack = isUntouched ? isSameTrouble(step, assessment) : assessment.verdict.cause === step.causeBefore;
  return isBack ? { ...failureOf(step, assessment), disproved: true } : null;
}
