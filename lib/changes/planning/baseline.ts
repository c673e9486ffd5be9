import type { ContainerFields, ContainerStep } from '../../history/stored-change';
import type { Cause } from '../../model/api/verdict';
import { everyContainer } from '../../model/kubernetes/records';
import type { ProbeType } from '../../model/probe/probe';
import type { TestRoute } from '../../model/probe/test-route';
import type { Assessment } from '../../triage/assess';
import type { DryRun, StepRequest } from '../actions/action';
import { quietSecondsFor } from '../following/quiet-period';
import { templateDigest } from '../following/template-digest';

/** What was wrong with a container when a step was planned. */
export interface FailureBefore {
  trouble: Assessment | null;
  /** An earlier step whose fresh pods only look healthy. This one takes its place. */
  unproved: ContainerStep | undefined;
  cause: Cause | null;
  testRoutes: TestRoute[];
  diagnosis: ContainerFields['diagnosis'];
  failing: ProbeType[];
}

export function failureBefore({ known, destinationId }: StepRequest, { inProgress }: DryRun): FailureBefore {
  const trouble = known?.assessment?.verdict.recovered === false ? known.assessment : null;
  const unproved = trouble ? undefined : inProgress.find((step) => step.destinationId === destinationId);
  const seen = trouble?.observation.symptoms.flatMap(({ probe }) => probe ?? []);
  const verdict = trouble?.verdict ?? unproved?.diagnosis;
  return {
    trouble,
    unproved,
    cause: trouble?.verdict.cause ?? unproved?.causeBefore ?? null,
    testRoutes: trouble?.verdict.testRoutes ?? unproved?.causeTestRoutes ?? [],
    diagnosis: verdict
      ? { summary: verdict.summary, confidence: verdict.confidence, evidence: verdict.evidence }
      : null,
    failing: [...new Set(seen ?? unproved?.baseline?.failing)],
  };
}

/** How to judge a step that writes to the pod template itself. `addresses` says whether it can end that failure. */
export function templateBaseline(
  container: string,
  { patched }: DryRun,
  { trouble, unproved, cause, testRoutes, diagnosis, failing }: FailureBefore,
  addresses: boolean,
): Pick<ContainerFields, 'causeBefore' | 'causeTestRoutes' | 'diagnosis' | 'baseline' | 'quietSeconds' | 'watch'> {
  const record = patched.record.type === 'workload' ? patched.record : null;
  const spec = record && everyContainer(record.template).find(({ name }) => name === container);
  const template = spec && templateDigest({ workload: { record }, spec }, null);
  return {
    causeBefore: cause,
    causeTestRoutes: testRoutes,
    diagnosis,
    baseline: cause && template ? { failing, addresses, template } : null,
    quietSeconds: quietSecondsFor(trouble, spec?.probes ?? {}, [], unproved),
    watch: null,
  };
}
