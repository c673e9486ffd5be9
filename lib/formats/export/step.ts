import type { FieldEdit } from '../../model/kubernetes/destination';
import type { Manifest } from '../../model/kubernetes/manifest';
import {
  mapProbeTypes,
  NUMBER_FIELDS,
  typesIn,
  type Probes,
  type ProbeType,
  type SomeProbes,
} from '../../model/probe/probe';
import { changedTypes } from '../../model/probe/probe-edit';
import type { ContainerSpec, Deployer, ObjectRef } from '../../model/kubernetes/records';

export interface SelectingService {
  name: string;
  /** Its TCP ports, each with the number or the name of the pod's port that it sends to. */
  ports: { port: number | string; target: number | string }[];
}

/** One container's part in a change, with its real values. */
export interface TakenStep {
  target: ObjectRef;
  workload: ObjectRef;
  container: string;
  operator: string | null;
  edits: FieldEdit[];
  before: SomeProbes;
  after: SomeProbes;
}

export interface ExportStep extends TakenStep {
  /** It is of a container that was not asked for, and matters only to a file for the whole object. */
  background?: boolean;
  /** The container as it is now. Null where it is gone. */
  spec: Pick<ContainerSpec, 'image' | 'ports' | 'probes'> | null;
  deployer: Deployer | null;
  /** Those that select its pods. Null where that is not known. */
  services: SelectingService[] | null;
  /** The target, before or after the change. Only the order of its lists is read. Null where it cannot be had. */
  manifest: Manifest | null;
}

/** All the steps of one container as one. */
export interface ContainerChange extends Omit<ExportStep, 'before'> {
  /** Its probes as they were before and between the steps, oldest first. */
  earlier: SomeProbes[];
}

/** The probes that differ from their final value at any step. */
export function changedIn({ earlier, after }: ContainerChange): ProbeType[] {
  return typesIn(after).filter((type) =>
    earlier.some((probes) => type in probes && changedTypes(probes, after).includes(type)),
  );
}

/** The container's probes once the steps are taken. */
export function probesAfter({ spec, after }: ContainerChange): Probes {
  return { ...(spec?.probes ?? mapProbeTypes(() => null)), ...after };
}

/** "Deployment web, container app" */
export function containerLabel({ workload, container }: ContainerChange): string {
  return `${workload.kind} ${workload.name}, container ${container}`;
}

/** A number that is an expression means something only in the file that it came from. */
export function expressionsIn(step: ContainerChange): string[] {
  return typesIn(step.after).flatMap((type) =>
    NUMBER_FIELDS.filter((field) => typeof step.after[type]?.[field] === 'string').map(
      (field) =>
        `${containerLabel(step)}: ${field} of the ${type} probe is an expression, so write its value yourself.`,
    ),
  );
}
