import type { StoredChange, ContainerStep } from '../../history/stored-change';
import type { Viewer } from '../../model/api/people';
import { isActive } from '../../model/kubernetes/records';
import type { Replica, WorkloadContainer } from '../../model/kubernetes/workload';
import { assess, type Assessment } from '../../triage/assess';
import { traitsOf } from '../../triage/causes/registry';
import type { TriageContext } from '../../triage/context';
import { actionOf } from '../actions/registry';
import { templateDigest } from './template-digest';

// What a step may be credited with, and blamed for.

type Attribution = Pick<StoredChange, 'state'> & { detail: string };
type Failure = Attribution & Pick<StoredChange, 'verdict'> & { disproved: boolean };

function hadOtherRollout({ baseline, operator }: ContainerStep, container: WorkloadContainer): boolean {
  return baseline !== null && baseline.template !== templateDigest(container, operator);
}

/** For a container that has stayed healthy with the step. `proof` says for how long. */
export function creditFor(step: ContainerStep, container: WorkloadContainer, proof: string): Attribution {
  const { causeBefore, baseline } = step;
  if (causeBefore && hadOtherRollout(step, container))
    return {
      state: 'inconclusive',
      detail: `${proof} But another rollout happened in between, and may be the reason.`,
    };
  if (causeBefore && !baseline?.addresses) {
    const detail = `${proof} But nothing shows that this change fixed the problem, so it may come back.`;
    return { state: 'inconclusive', detail };
  }
  const weakness = actionOf(step).whyOnlyWorkaround(step);
  if (weakness) return { state: 'worked-around', detail: `${proof} But ${weakness}.` };
  return { state: causeBefore ? 'cured' : 'settled', detail: proof };
}

/** Its verdict is stored, and so rests on no other namespace than the change's own. */
export function troubleIn(
  step: ContainerStep,
  container: WorkloadContainer,
  replicas: Replica[],
  context: TriageContext,
): Assessment | null {
  const viewer: Viewer = { canSee: (name, sight) => name === container.workload.ref.namespace || sight === 'nodes' };
  const trouble = replicas.length > 0 ? assess({ ...container, replicas }, context, viewer) : null;
  // Pods that are refused stall the rollout, and say nothing of the probe.
  if (!trouble || trouble.observation.refusal) return null;
  return !trouble.verdict.recovered || actionOf(step).explainRelapse?.(step, trouble) ? trouble : null;
}

/** For new pods that are failing. */
export function failureOf(step: ContainerStep, assessment: Assessment): Failure {
  const { trouble, verdict } = assessment;
  const relapse = actionOf(step).explainRelapse?.(step, assessment);
  if (relapse) return { state: 'not-cured', detail: relapse, verdict, disproved: true };
  const detail = step.causeBefore
    ? `It is still ${trouble}. ${verdict.summary}`
    : `It was healthy before, and now it is ${trouble}. ${actionOf(step).explainFailure(step, assessment) ?? verdict.summary}`;
  // A pod that is unready may be getting on with the longer start that the step allows it.
  return { state: 'not-cured', detail, verdict, disproved: trouble !== 'unready' && isSameTrouble(step, assessment) };
}

function isSameTrouble({ causeBefore, baseline }: ContainerStep, { verdict, observation }: Assessment): boolean {
  const { blames } = traitsOf(verdict.cause);
  const sameProbe = observation.symptoms.some(({ probe }) => probe && baseline?.failing.includes(probe));
  return verdict.cause === causeBefore || (sameProbe && blames !== 'platform' && blames !== 'dependency');
}

/** Null unless the failure that stopped after the step is back. `isLatest`: no change was made at its destination since. */
export function relapseOf(
  step: ContainerStep,
  container: WorkloadContainer,
  context: TriageContext,
  isLatest: boolean,
): Failure | null {
  const isUntouched = isLatest && !hadOtherRollout(step, container);
  if (
    !step.baseline ||
    !(isUntouched || actionOf(step).hasArrived(step, container.spec, container.workload.record?.template))
  )
    return null;
  const replicas = container.replicas.filter(({ pod, outdated }) => isActive(pod) && !outdated);
  const assessment = troubleIn(step, container, replicas, context);
  if (!assessment) return null;
  // After another rollout, a new cause behind the same probe may be that rollout's.
  const isBack = isUntouched ? isSameTrouble(step, assessment) : assessment.verdict.cause === step.causeBefore;
  return isBack ? { ...failureOf(step, assessment), disproved: true } : null;
}
