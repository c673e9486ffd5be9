import type { FieldPath } from '../collections/json';
import type { Limits } from '../probe/limits';
import type { ProbeType } from '../probe/probe';
import type { Deployer, ObjectRef } from './records';

/**
 * How an owner reads the probe that it holds.
 * - template: it is the probe itself, as in a pod template.
 * - replace: it takes the place of the operator's own probe, whole.
 * - merge: the fields that are set are laid over the operator's own probe.
 * - numbers: any number that is left out is reset, so all are written.
 */
export const STRATEGIES = ['template', 'replace', 'merge', 'numbers'] as const;
export type Strategy = (typeof STRATEGIES)[number];

/** Stands for the probe's type in a `ProbeLocation`'s path. */
export const ANY_PROBE = '{probe}';

/** Where in an object one container's probes are held. */
export interface ProbesField {
  path: FieldPath;
  /** How many steps of the path must exist already. The rest may be created. */
  given: number;
  /** A key beside the probe that turns it off when true. */
  offSwitch?: string;
  /** The operator works the failure threshold out from the period, unless it is set. */
  derivesThreshold?: boolean;
}

/** An operator that makes a container's probes from its custom resource. */
export interface OperatorRole {
  name: string;
  /** What it calls one such pod: "OSD". */
  noun: string;
  /** The field of its resource that holds the container's requests and limits, where that is known. */
  resourcesField?: string;
  /** What else a user should know before a change. */
  caveat?: string;
  /** Why any change interrupts service. */
  downtime?: string;
}

/** Where a change to a container's probes is written. */
export interface Destination {
  target: ObjectRef;
  /** The same for all the containers that one change reaches. */
  id: string;
  slot: ProbesField;
  strategy: Strategy;
  limits: Limits;
  /** Null where the target holds the pod template itself. */
  operator: OperatorRole | null;
  /** A custom resource that owns the target, and whose operator is likely to overwrite it. */
  overruledBy: ObjectRef | null;
  deployer: Deployer | null;
}

/** Whether and how a container's probes can be changed. */
export type Control =
  | {
      locked: null;
      destination: Destination;
      /** The workload itself, for when its operator's resource will not do. */
      direct: Destination | null;
    }
  | {
      /** Why nothing is patched, and where to change the probes instead. */
      locked: string;
      /** Set where a snippet can say what to write there. */
      destination: Destination | null;
      direct: null;
    };

/** One field that a change wrote. Null stands for absent. */
export interface FieldEdit<Part extends string = ProbeType> {
  /** What the field belongs to, in its action's terms: which probe, or which setting of a health check. */
  part: Part;
  path: FieldPath;
  before: unknown;
  after: unknown;
  /** The topmost parent that had to be created for it: how many steps deep it is, and what was stored there. */
  created: { depth: number; value: unknown } | null;
}

export function pathOf({ path }: ProbesField, type: ProbeType): FieldPath {
  return path.map((step) => (typeof step === 'string' ? step.replaceAll(ANY_PROBE, type) : step));
}
