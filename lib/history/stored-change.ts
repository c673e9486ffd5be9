import type { ChangeState, Risk, StepState } from '../model/change';
import type { SomeProbes } from '../model/probe';
import type { ClusterIdentity, ObjectRef } from '../model/records';

/** A step with its real probes. It is masked before it leaves the server. */
export interface StoredStep {
  target: ObjectRef;
  container: string;
  before: SomeProbes;
  after: SomeProbes;
  state: StepState;
  reach: string;
  command: string;
  /** The target's generation once patched. A cache that has seen less says nothing about this step. */
  generation: number;
  wasTroubled: boolean;
  /** How long the container must stay well before the step is called a success. */
  quietSeconds: number;
  watchingSince: number | null;
}

export interface StoredChange {
  id: string;
  cluster: ClusterIdentity;
  actor: string;
  createdAt: number;
  state: ChangeState;
  detail: string | null;
  risks: Risk[];
  warnings: string[];
  idempotency: { key: string; requestHash: string } | null;
  undoes: string | null;
  undoneBy: string | null;
  steps: [StoredStep, ...StoredStep[]];
}
