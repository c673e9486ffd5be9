import type { ContainerStep, StoredStep } from '../../history/stored-change';
import type { Risk, StepView } from '../../model/api/change';
import type { FieldEdit } from '../../model/kubernetes/destination';
import type { Manifest, WorkloadManifest } from '../../model/kubernetes/manifest';
import type { ContainerSpec, ObjectRef, Template } from '../../model/kubernetes/records';
import type { FieldWrite, PatchOperation } from '../../owners/field-patch';
import type { Finder, PatchResult, Source } from '../../sources/source';
import type { Assessment } from '../../triage/assess';
import type { AssessedContainer, ContainerLookup, TuningLookup } from '../lookup';
import type { PatchTarget } from '../planning/target';

// An action is one kind of change. To add one, give its stored step a type in lib/history/stored-change.ts,
// implement Action for it in this folder, list it in registry.ts, and word it in lib/model/api/action-words.ts.
// ChangeService builds its request from the API's, and components/changes draws its diff. The dry run, the record,
// the read-back, the undo and the search for reverts are the same for all.

export interface Draft<Part extends string = string> {
  writes: FieldWrite<Part>[];
}

/** One step that someone asks for. */
export interface StepRequest<Drafted extends Draft = Draft> extends Pick<StoredStep, 'destinationId'> {
  target: ObjectRef;
  /** The container that it changes, if the cache has one. An undo may reach outside the namespaces that are watched. */
  known: AssessedContainer | undefined;
  /** Other objects that its draft needs. They are read afresh, with the actor's permissions. */
  reads?: ObjectRef[];
  /** Given the target as it is now, and those of `reads` that exist, says what to write or throws why it cannot. */
  draft(target: PatchTarget, read: WorkloadManifest[]): Drafted;
}

/** A request whose writes change something. */
export interface DraftedStep<Request extends StepRequest> {
  request: Request;
  draft: ReturnType<Request['draft']>;
  edits: FieldEdit<ReturnType<Request['draft']>['writes'][number]['part']>[];
  operations: PatchOperation[];
}

export interface PlanContext {
  source: Source;
  finder: Finder | null;
  lookup: ContainerLookup;
  tunings: TuningLookup;
  /** The steps of earlier changes whose outcome is not known yet. */
  inProgress: ContainerStep[];
}

export interface DryRun extends PlanContext, Pick<PatchResult, 'placement'> {
  target: PatchTarget;
  /** The target as the source would store it, with its defaults filled in. */
  patched: PatchTarget;
}

export interface PlannedStep<Step extends StoredStep> {
  step: Step;
  risks: Risk[];
  warnings: string[];
}

export interface Action<Step extends StoredStep = StoredStep, Request extends StepRequest = StepRequest> {
  /** The steps to record, after a dry run of their patch. It leaves out those that turn out to change nothing. */
  plan(drafted: DraftedStep<Request>[], dryRun: DryRun): Promise<PlannedStep<Step>[]>;
  /** Where the change was `partlyReverted`, the fields that are back as they were need no undoing. */
  undoRequest(step: Step, context: { lookup: ContainerLookup; partlyReverted: boolean }): Request;
  /** For an action whose values may not be stored: the target with what its `edits` have in their place. */
  asRecorded?(manifest: Manifest): Manifest;
  /** The error message for a request that changes nothing. */
  describeNoChange(request: Request): string;
  /** What the step does, in a few words. Masked. */
  describe(step: Step): string;
  /** Its own fields in the API. Masked. */
  view(step: Step, sourceKey: string): StepView;
}

/** An action that changes a container. Its plan also says which failure the step addresses, in `baseline`. */
export interface ContainerAction<
  Step extends ContainerStep = ContainerStep,
  Request extends StepRequest = StepRequest,
> extends Action<Step, Request> {
  /** Whether this container, of a pod or a template, has what the step wrote. A workload's comes with its template. */
  hasArrived(step: Step, container: ContainerSpec, template?: Template): boolean;
  /** Why a container that stays healthy with the step may still have its fault. Null if nothing speaks for that. */
  whyOnlyWorkaround(step: Step): string | null;
  /** How the step itself makes a container fail that was healthy before it, if that shows. */
  explainFailure(step: Step, assessment: Assessment): string | null;
  /** How the failure that the step addressed has come back, where once is enough even if the container recovered. */
  explainRelapse?(step: Step, assessment: Assessment): string | null;
  /** Why it is watched for longer than usual, if it is. */
  explainQuietPeriod?(step: Step): string | null;
}
