import type { ProbesStep } from '../../../history/stored-change';
import type { ContainerSpec } from '../../../model/kubernetes/records';
import { maskProbes } from '../../../model/masking/masking';
import { describeChange } from '../../../model/probe/describe-change';
import { describeHandler } from '../../../model/probe/describe-probe';
import { typesIn } from '../../../model/probe/probe';
import { changedTypes, hasTaken } from '../../../model/probe/probe-edit';
import type { Assessment } from '../../../triage/assess';
import { describeResponse } from '../../../triage/facts/describe';
import { isWeaker } from './baseline';
import type { ContainerAction } from '../action';
import { planProbes } from './plan';
import { undoRequest, type ProbesRequest } from './request';

/** An operator makes its own probe from what it was given, so there only the fields that were asked for count. */
function hasArrived(step: ProbesStep, { probes }: ContainerSpec): boolean {
  if (!step.operator) return changedTypes(probes, step.after).length === 0;
  return hasTaken(probes, step, { toDefaults: step.edits.every(({ after }) => after === null) });
}

function whyOnlyWorkaround({ before, after, causeBefore }: ProbesStep): string | null {
  const weaker = typesIn(after).some((type) => isWeaker(before[type], after[type], causeBefore));
  return weaker ? 'the check is weaker now, and may hide a fault' : null;
}

function explainFailure({ before, after }: ProbesStep, { observation }: Assessment): string | null {
  const failure = observation.failures.find(({ probe }) => after[probe]);
  if (!failure) return null;
  const { probe } = failure;
  const handler = describeHandler(maskProbes(after)[probe] ?? {});
  return `The ${probe} probe that this change ${before[probe] ? 'edited' : 'added'} (${handler}) fails: ${describeResponse(failure)}.`;
}

/** Adds, edits or removes a container's probes. */
export const probesAction: ContainerAction<ProbesStep, ProbesRequest> = {
  plan: planProbes,
  undoRequest,
  describeNoChange: ({ operator, target }) =>
    `${operator ? `${target.kind} ${target.name} already has` : 'The probes already have'} these values: nothing to change.`,
  describe: ({ before, after }) => describeChange(maskProbes(before), maskProbes(after, before)),
  view: ({ before, after }) => ({ before: maskProbes(before), after: maskProbes(after, before) }),
  hasArrived,
  whyOnlyWorkaround,
  explainFailure,
};
