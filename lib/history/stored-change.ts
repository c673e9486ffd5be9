import type { Change, ChangeState, Risk, StepState, TakeBack, Unblock } from '../model/api/change';
import type { FieldEdit } from '../model/kubernetes/destination';
import type { Identity } from '../model/api/people';
import type { ProbeType, SomeProbes } from '../model/probe/probe';
import type { ClusterIdentity, ObjectRef } from '../model/kubernetes/records';
import type { Some } from '../model/collections/some';
import type { TextEdit } from '../model/files/text-edit';
import type { Cause, Verdict } from '../model/api/verdict';

/** A spell in which every pod has been well. */
export interface Watch {
  since: number;
  /** The kubelet's counts of attempts when it began, where they can be read. */
  counted: { passed: number; failed: number } | null;
}

/** What it takes to tell whether a step ended the trouble that it was made in. */
export interface Baseline {
  /** The probes that were failing. */
  failing: ProbeType[];
  /** Whether the step can end that trouble. It no longer can once the trouble has come back with the step in place. */
  addresses: boolean;
  /** Stands for all else that the pods were made from. Another rollout changes it. */
  template: string;
}

/** A step with its real probes. It is masked before it leaves the server. */
export interface StoredStep {
  target: ObjectRef;
  workload: ObjectRef;
  container: string;
  /** As the destination's: the same for all steps that write the same container's probes in the same object. */
  site: string;
  /** The operator that has to pass the change on to the pods, if one has to. */
  operator: string | null;
  edits: FieldEdit[];
  takeBack: TakeBack | null;
  before: SomeProbes;
  after: SomeProbes;
  state: StepState;
  reach: string;
  command: string;
  /** The target's generation once patched. A cache that has seen less says nothing about this step. */
  generation: number;
  /** What was wrong with the container, if anything was. */
  causeBefore: Cause | null;
  /** Null where nothing was wrong. */
  baseline: Baseline | null;
  /** How long the container must stay well before the step is called a success. */
  quietSeconds: number;
  watch: Watch | null;
}

export interface StoredChange {
  id: string;
  cluster: ClusterIdentity;
  /** The one that it was made through. Null for files, and where an earlier release made it. */
  context: string | null;
  actor: string;
  /** The actor's, if they signed in. */
  identity: Identity | null;
  /** The namespaces besides its own whose workloads share the setting, as under an owner that is in none. */
  alsoReaches: string[];
  createdAt: number;
  state: ChangeState;
  detail: string | null;
  verdict: Verdict | null;
  unblock: Unblock | null;
  unblocked: Change['unblocked'];
  reverted: Change['reverted'];
  risks: Risk[];
  warnings: string[];
  idempotency: { key: string; requestHash: string } | null;
  undoes: string | null;
  undoneBy: string | null;
  /** The item of a batch that it applies, or undoes. */
  batch: { id: string; item: number } | null;
  /** One for each file that it wrote, so that an undo restores what no value shows. */
  textEdits: TextEdit[];
  /** They have one target, and go out in one patch. */
  steps: Some<StoredStep>;
}
