import type {
  Change,
  ChangeState,
  Risk,
  StepState,
  RevertForecast,
  TemplateDifference,
  Unblock,
} from '../model/api/change';
import type { FieldEdit } from '../model/kubernetes/destination';
import type { CheckField } from '../model/health-check/health-check';
import type { Identity } from '../model/api/people';
import type { ProbeType, SomeProbes } from '../model/probe/probe';
import type { TestRoute } from '../model/probe/test-route';
import type { ClusterIdentity, ObjectRef, Resources } from '../model/kubernetes/records';
import type { OomKill, ResourceField, SomeResources } from '../model/kubernetes/resources';
import type { Some } from '../model/collections/some';
import type { TextEdit } from '../model/files/text-edit';
import type { Cause, Verdict } from '../model/api/verdict';

/** A period in which every pod has been healthy. */
export interface HealthyPeriod {
  since: number;
  /** The kubelet's counts of probe attempts at its start, where they can be read. */
  counted: { passed: number; failed: number } | null;
  /** After an OOM kill: the memory use at its start, where that is measured. */
  memoryBytes?: number;
}

/** What is needed to tell whether a step ended the failure that it was made during. */
export interface Baseline {
  /** The probes that were failing. */
  failing: ProbeType[];
  /** Whether the step can end that failure. It no longer can once the failure has come back with the step in place. */
  addresses: boolean;
  /** A digest of everything else that the pods were made from. Another rollout changes it. */
  template: string;
}

/** What every step has, whatever its action. Its values are real, and are masked before they leave the server. */
interface Step<Part extends string> {
  target: ObjectRef;
  /** The same for all steps that write the same settings in the same object. */
  destinationId: string;
  edits: FieldEdit<Part>[];
  state: StepState;
  /** The target's generation once patched. A cache that has seen less says nothing about this step. */
  generation: number;
  reach: string;
  command: string;
  takeBack: RevertForecast | null;
}

/** What a step has when it changes a container, and so is followed into that container's pods. */
export interface ContainerFields {
  workload: ObjectRef;
  container: string;
  /** The operator that has to pass the change on to the pods, if one has to. */
  operator: string | null;
  /** What was wrong with the container, if anything was. */
  causeBefore: Cause | null;
  /** Those of the probe tests that `causeBefore` rests on. */
  causeTestRoutes: TestRoute[];
  /** What that rested on. Null where nothing was wrong, or it was not kept. */
  diagnosis: Pick<Verdict, 'summary' | 'confidence' | 'evidence'> | null;
  /** Null where nothing was wrong. */
  baseline: Baseline | null;
  /** How long the container must stay healthy before the step is called a success. */
  quietSeconds: number;
  watch: HealthyPeriod | null;
}

export interface ProbesStep extends Step<ProbeType>, ContainerFields {
  action: 'probes';
  /** Only the probes that it touches. */
  before: SomeProbes;
  after: SomeProbes;
}

export interface ResourcesStep extends Step<ResourceField>, ContainerFields {
  action: 'resources';
  before: SomeResources;
  after: SomeResources;
  /** What the failing pods ran with, and how long they lived if they ran out of memory. Null where nothing was wrong. */
  failedWith: { resources: Resources; oomKill: OomKill | null } | null;
}

export interface HealthCheckStep extends Step<CheckField> {
  action: 'health-check';
}

/** A ReplicaSet or ControllerRevision, with the number that it had before the step. */
export interface RevisionRef {
  kind: string;
  name: string;
  revision: number;
}

/** A template has env values, so this keeps none: its one edit has digests, and an undo reads `from` again. */
export interface RollbackStep extends Step<'template'>, ContainerFields {
  action: 'rollback';
  from: RevisionRef;
  to: RevisionRef;
  /** A digest of the restored template, as the cache's record has it. */
  cached: string;
  /** The Deployment's own annotations that it wrote. Values are digests, with null for absent. */
  annotations: { name: string; before: string | null; after: string | null }[];
  /** Masked already, as are its differences. */
  summary: string;
  differences: TemplateDifference[];
}

export type StoredStep = ProbesStep | ResourcesStep | RollbackStep | HealthCheckStep;
export type ContainerStep = Extract<StoredStep, ContainerFields>;

export function isContainerStep(step: StoredStep): step is ContainerStep {
  return 'container' in step;
}

/** The workload whose container it changes, or else its target. */
export function workloadOf(step: StoredStep): ObjectRef {
  return isContainerStep(step) ? step.workload : step.target;
}

export interface StoredChange {
  id: string;
  cluster: ClusterIdentity;
  /** The one that it was made through. Null for files. */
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
  /** They have one action and one target, and go out in one patch. */
  steps: Some<StoredStep>;
}
