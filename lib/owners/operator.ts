import type { ProbesField, Strategy } from '../model/kubernetes/destination';
import type { FieldPath } from '../model/collections/json';
import type { ProbeType } from '../model/probe/probe';
import type { GroupKind } from '../model/kubernetes/records';

/** Where a custom resource holds the probes of one sort of container. `path-pattern.ts` has the syntax of paths. */
export interface Component extends Pick<ProbesField, 'offSwitch' | 'derivesThreshold'> {
  /** The container's name, in which {name} is the resource's. Absent for any that the path names, or else the first. */
  container?: string;
  /** What one such pod is called. */
  noun?: string;
  path: string;
  /** Where the container's requests and limits are set. It is only told to the user. */
  resources?: string;
  /** The start of the path, which must exist already. By default, only its first step must. */
  within?: string;
  /** The workload's name up to where {part} begins, for a resource that makes one workload of each of its parts. */
  workloadPrefix?: string;
  /** The probes that can be set. By default, all three. */
  probes?: readonly ProbeType[];
  /** The probes that the operator makes by itself, and that so cannot be removed. */
  generated?: readonly ProbeType[];
  /** Why a probe cannot be set, where there is more to say than that it has no field. */
  whyNot?: Partial<Record<ProbeType, string>>;
}

/** A kind of custom resource whose operator makes workloads or pods. */
export interface Operator extends GroupKind {
  /** As it stands in the middle of a sentence. */
  name: string;
  strategy: Strategy;
  /** The first that fits a container holds its probes. */
  components: readonly Component[];
  /** With "merge": a handler is honoured too. */
  mergesHandlers?: boolean;
  /** With "merge": an initial delay of 0 is honoured, and not taken for unset. */
  keepsZero?: boolean;
  /** Why a container has no probe, for an operator that makes them only at times. */
  whyNoProbe?: string;
  caveat?: string;
  downtime?: string;
  /** Why a change is left to the user, who gets a snippet. */
  manual?: string;
  /** For a resource that no owner reference leads to: the kinds that the chain ends at, and the labels that go on. */
  link?: { from: readonly GroupKind[]; nameLabel: string; kindLabel?: string };
  /** A workload with this label takes no probes from the resource. */
  skipLabel?: string;
  /** The settings that stop the operator from reconciling a resource. Without a value, any will do. */
  pauses?: readonly (readonly [path: FieldPath, value?: unknown])[];
  /** The operator leaves a workload with this label as it is. */
  pauseLabel?: string;
}
