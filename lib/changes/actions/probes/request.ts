import type { ProbesStep } from '../../../history/stored-change';
import type { ContainerEdit } from '../../../model/api/requests';
import type { Destination } from '../../../model/kubernetes/destination';
import { destinationFor } from './destination-for';
import { draftEdit, draftUndo, type ProbesDraft } from './draft';
import type { AssessedContainer, ContainerLookup } from '../../lookup';
import type { StepRequest } from '../action';

export interface ProbesRequest
  extends StepRequest<ProbesDraft>, Pick<ProbesStep, 'workload' | 'container' | 'operator'> {
  destination: Destination | undefined;
  isUndo?: true;
}

/** Throws for a container whose probes cannot be changed from here. */
export function probesRequest(known: AssessedContainer, edit: ContainerEdit): ProbesRequest {
  const { container } = known;
  const destination = destinationFor(container, edit);
  return {
    target: destination.target,
    destinationId: destination.id,
    workload: container.workload.ref,
    container: container.spec.name,
    operator: destination.operator?.name ?? null,
    known,
    destination,
    draft: draftEdit(container, destination, edit),
  };
}

export function undoRequest(
  step: ProbesStep,
  context: { lookup: ContainerLookup; partlyReverted: boolean },
): ProbesRequest {
  const { target, destinationId, workload, container, operator } = step;
  const known = context.lookup.byName(workload, container);
  const { destination: usual, direct } = known?.container.control ?? {};
  const found = [usual, direct].find((candidate) => candidate?.id === destinationId);
  // That an operator would have reverted the change anyway is no reason to ask.
  const destination = found ? { ...found, overruledBy: null } : undefined;
  return {
    target,
    destinationId,
    workload,
    container,
    operator,
    known,
    destination,
    isUndo: true,
    draft: draftUndo(step, context),
  };
}
