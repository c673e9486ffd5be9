import type { FieldEdit } from '../../model/destination';
import type { Manifest } from '../../model/manifest';
import { mapProbeTypes, NUMBER_FIELDS, typesIn, type Probes, type SomeProbes } from '../../model/probe';
import type { ContainerSpec, Deployer, ObjectRef } from '../../model/records';

export interface ExportService {
  name: string;
  /** Its TCP ports, each with the number or the name of the pod's port that it sends to. */
  ports: { port: number | string; target: number | string }[];
}

/** One container's part in a change, with its real values. The first seven fields are a stored step's. */
export interface ExportStep {
  target: ObjectRef;
  workload: ObjectRef;
  container: string;
  operator: string | null;
  edits: FieldEdit[];
  before: SomeProbes;
  after: SomeProbes;
  /** The container as it is now. Null where it is gone. */
  spec: Pick<ContainerSpec, 'image' | 'ports' | 'probes'> | null;
  deployer: Deployer | null;
  /** Those that select its pods. Null where that is not known. */
  services: ExportService[] | null;
  /** The target, before or after the change. Only the order of its lists is read. Null where it cannot be had. */
  manifest: Manifest | null;
}

/** The container's probes once the step is taken. */
export function probesAfter({ spec, after }: ExportStep): Probes {
  return { ...(spec?.probes ?? mapProbeTypes(() => null)), ...after };
}

/** "Deployment web, container app" */
export function subjectOf({ workload, container }: ExportStep): string {
  return `${workload.kind} ${workload.name}, container ${container}`;
}

/** A number that is an expression means something only in the file that it came from. */
export function expressionsIn(step: ExportStep): string[] {
  return typesIn(step.after).flatMap((type) =>
    NUMBER_FIELDS.filter((field) => typeof step.after[type]?.[field] === 'string').map(
      (field) => `${subjectOf(step)}: ${field} of the ${type} probe is an expression, so write its value yourself.`,
    ),
  );
}
