import { formatPath, valueAt } from '../model/collections/json';
import type { Manifest } from '../model/kubernetes/manifest';
import { isOfKind, type ObjectRef } from '../model/kubernetes/records';
import type { WorkloadContainer } from '../model/kubernetes/workload';
import { OPERATORS } from './operator-registry';

/** The setting that has stopped an operator from reconciling its resource, if one has. */
export function pauseOf(kind: Pick<ObjectRef, 'apiVersion' | 'kind'>, manifest: Manifest): string | null {
  const pauses = OPERATORS.find((operator) => isOfKind(kind, operator))?.pauses;
  const [path] =
    pauses?.find(([setting, value]) => {
      const held = valueAt(manifest, setting);
      return held !== undefined && (value === undefined || held === value);
    }) ?? [];
  return path ? formatPath(path) : null;
}

/** The label by which the operator of `owner` leaves this container's workload alone, if it has that. */
export function pauseLabelOf(owner: ObjectRef, { workload }: WorkloadContainer): string | null {
  const label = OPERATORS.find((operator) => isOfKind(owner, operator))?.pauseLabel;
  return label !== undefined && workload.record?.hints[label] !== undefined ? label : null;
}

/** A sentence for each workload that a change to `owner` will not reach. */
export function pausedWorkloads(owner: ObjectRef, containers: WorkloadContainer[]): string[] {
  return containers.flatMap((container) => {
    const label = pauseLabelOf(owner, container);
    const { kind, name } = container.workload.ref;
    return label
      ? `${kind} ${name} has the label ${label}, so it does not get this change until the label is removed.`
      : [];
  });
}
