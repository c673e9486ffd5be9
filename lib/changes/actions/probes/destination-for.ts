import type { Destination } from '../../../model/kubernetes/destination';
import { ProbedeckError } from '../../../model/api/errors';
import { maskProbes } from '../../../model/masking/masking';
import type { ContainerEdit } from '../../../model/api/requests';
import type { WorkloadContainer } from '../../../model/kubernetes/workload';
import { snippetOf } from '../../../owners/snippet';
import { checkedEdits } from './draft';

/** Where a request's change goes. Throws why it goes nowhere, with a snippet where the user can apply one. */
export function destinationFor({ control, spec }: WorkloadContainer, { direct, probes }: ContainerEdit): Destination {
  if (control.locked !== null) {
    const { locked, destination } = control;
    const snippet = destination
      ? snippetOf(destination, maskProbes(checkedEdits(destination, spec.probes, probes), spec.probes))
      : undefined;
    throw new ProbedeckError('locked', locked, { snippet });
  }
  if (!direct || !control.destination.operator) return control.destination;
  if (control.direct) return control.direct;
  const { kind, name } = control.destination.target;
  throw new ProbedeckError(
    'locked',
    `These pods have no template to patch. Leave out "direct" to change ${kind} ${name} instead.`,
  );
}
