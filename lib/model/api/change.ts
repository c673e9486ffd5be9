import type { Finding } from './audit';
import type { CheckEdit } from '../health-check/health-check';
import type { SomeProbes } from '../probe/probe';
import type { ResourceEdits } from '../kubernetes/resources';
import type { Action, Cause, Verdict } from './verdict';

export const IN_PROGRESS = ['rolling-out', 'stalled', 'watching'] as const;
export const OUTCOMES = [
  'cured',
  'settled',
  'worked-around',
  'inconclusive',
  'not-cured',
  'reverted',
  'superseded',
  'undone',
  'failed',
] as const;
export type ChangeOutcome = (typeof OUTCOMES)[number];
export type ChangeState = 'previewed' | (typeof IN_PROGRESS)[number] | ChangeOutcome;

/** "pending" is recorded before anything is sent, and stays until the cluster's response is known. */
export type StepState = 'previewed' | 'pending' | 'applied' | 'failed';

/** A reason to ask before applying. */
export interface Risk {
  code:
    | 'downtime'
    | 'loop'
    | 'little-evidence'
    | 'pending-changes'
    | 'floating-tag'
    | 'wider-reach'
    | 'overruled'
    | 'no-room'
    | 'lower-qos'
    | 'autoscaler'
    | 'rollback'
    | 'unblock'
    | 'got-worse'
    | 'command'
    | 'protected';
  message: string;
}

export interface ChangeTarget {
  apiVersion: string;
  kind: string;
  namespace: string;
  name: string;
  /** As a container's. */
  file?: string;
}

/** Who else writes to a change's target, and whether and when that takes the change back. */
export interface RevertForecast {
  by: string;
  /** It happens by itself, with nobody deploying anything. */
  automatic: boolean;
  /** It is told to leave the changed fields alone, even when it deploys. */
  never?: true;
  sentence: string;
}

/** The fields that a step of a change touches. Null stands for one that is not set. */
export interface CheckStep {
  id: string;
  before: CheckEdit;
  after: CheckEdit;
}

/** One field that a rollback changes. */
export interface TemplateDifference {
  /** Null for a field of the pod or the workload. */
  container: string | null;
  /** "image", "env variable RELEASE" */
  field: string;
  change: 'added' | 'removed' | 'changed';
  /** Masked, and null on the side that lacks it. Absent where only the field's name may be shown. */
  values?: { before: string | null; after: string | null };
}

/** The revisions have the numbers that they had before it. Kubernetes then gives `to` the next free number. */
export interface RollbackView {
  from: number;
  to: number;
  differences: TemplateDifference[];
}

/** What a step changes. Each action has its own fields. */
export interface StepView {
  /** Only the probes that the step touches. `after` is what the API server made of the edit. */
  before: SomeProbes;
  after: SomeProbes;
  /** In the change of a Google health check, which has no container and no probes. */
  healthCheck?: CheckStep;
  /** In a change of requests and limits: only those that it touches. Null stands for one that is not set. */
  resources?: { before: ResourceEdits; after: ResourceEdits };
  rollback?: RollbackView;
}

export interface ChangeStep extends StepView {
  action: Action['kind'] | 'health-check';
  /** The object that is patched. */
  target: ChangeTarget;
  /** The one that the container belongs to, which differs where an operator's resource holds the probe. */
  workload: ChangeTarget;
  container: string;
  containerId: string;
  state: StepState;
  /** Which pods the step replaces, and how. */
  reach: string;
  /** The same step for kubectl. Empty for an edit of a file. */
  command: string;
  takeBack: RevertForecast | null;
  /** What was wrong with the container, if anything was and the viewer may see stored verdicts. */
  causeBefore: Cause | null;
}

/** The step that frees a stalled change. It is never taken unconfirmed. */
export interface Unblock {
  /** Names this very step, so that a confirmation cannot be spent on another. */
  key: string;
  action: 'resume' | 'lower-partition' | 'delete-pod';
  label: string;
  consequence: string;
}

export interface FindingDiff {
  added: Omit<Finding, 'fix'>[];
  cleared: Omit<Finding, 'fix'>[];
}

export interface Change {
  id: string;
  /** All its steps have the same one. */
  target: ChangeTarget;
  state: ChangeState;
  /** What the state rests on, in a sentence. */
  detail: string | null;
  /** While it is "watching": when it will be judged, if it stays healthy. */
  watchingUntil: string | null;
  /** While it is "not-cured": what is wrong now. */
  verdict: Verdict | null;
  /** While it is "stalled", if a step can free it. */
  unblock: Unblock | null;
  /** The steps that were taken to free it. */
  unblocked: { at: string; actor: string; label: string }[];
  summary: string;
  actor: string;
  createdAt: string;
  steps: ChangeStep[];
  risks: Risk[];
  /** When it was found to be "reverted", and the field manager that did it, where that can be told. */
  reverted: { at: string; by: string | null } | null;
  /** The API server's own, and what the change would do to the next deploy. */
  warnings: string[];
  undoes: string | null;
  undoneBy: string | null;
  /** The batch that it is part of. */
  batch: string | null;
  /** In the preview of an edit. */
  findings?: FindingDiff;
}

export interface ChangePage {
  changes: Change[];
  next: string | null;
}

export function isInProgress({ state }: Pick<Change, 'state'>): boolean {
  return IN_PROGRESS.some((open) => open === state);
}

export function isOutcome(state: ChangeState): state is ChangeOutcome {
  return OUTCOMES.some((outcome) => outcome === state);
}

/** A change is "reverted" once any of it is, so one of several probes may have others still in place. */
export function mayBePartlyReverted({
  state,
  steps,
}: {
  state: ChangeState;
  steps: { action: string; after?: object; resources?: StepView['resources'] }[];
}): boolean {
  const parts = steps.flatMap(({ after = {}, resources }) =>
    (resources ? Object.values(resources.after) : [after]).flatMap((fields) => Object.keys(fields)),
  );
  return state === 'reverted' && parts.length > 1;
}
