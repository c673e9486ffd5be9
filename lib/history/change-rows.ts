import type { ChangeState, Risk, StepState } from '../model/api/change';
import type { SomeProbes } from '../model/probe/probe';
import type { Cause } from '../model/api/verdict';
import type { StoredChange, StoredStep } from './stored-change';

export interface ChangeRow {
  id: string;
  cluster_uid: string | null;
  cluster_address: string;
  context: string | null;
  actor: string;
  identity: string;
  also_reaches: string;
  created_at: number;
  state: ChangeState;
  detail: string | null;
  verdict: string;
  unblock: string;
  unblocked: string;
  reverted_at: string | null;
  reverted_by: string | null;
  risks: string;
  warnings: string;
  idempotency_key: string | null;
  request_hash: string | null;
  undoes: string | null;
  undone_by: string | null;
  batch_id: string | null;
  batch_item: number | null;
  text_edits: string;
}

export interface StepRow {
  change_id: string;
  position: number;
  api_version: string;
  kind: string;
  namespace: string;
  name: string;
  uid: string;
  copy: string | null;
  file: string | null;
  container: string;
  workload: string;
  site: string;
  operator: string | null;
  edits: string;
  take_back: string;
  probes_before: string;
  probes_after: string;
  state: StepState;
  reach: string;
  command: string;
  generation: number;
  cause_before: Cause | null;
  baseline: string;
  quiet_seconds: number;
  watch: string;
}

export function toChangeRow(change: StoredChange): ChangeRow {
  return {
    id: change.id,
    cluster_uid: change.cluster.uid,
    cluster_address: change.cluster.address,
    context: change.context,
    actor: change.actor,
    identity: JSON.stringify(change.identity),
    also_reaches: JSON.stringify(change.alsoReaches),
    created_at: change.createdAt,
    state: change.state,
    detail: change.detail,
    verdict: JSON.stringify(change.verdict),
    unblock: JSON.stringify(change.unblock),
    unblocked: JSON.stringify(change.unblocked),
    reverted_at: change.reverted?.at ?? null,
    reverted_by: change.reverted?.by ?? null,
    risks: JSON.stringify(change.risks),
    warnings: JSON.stringify(change.warnings),
    idempotency_key: change.idempotency?.key ?? null,
    request_hash: change.idempotency?.requestHash ?? null,
    undoes: change.undoes,
    undone_by: change.undoneBy,
    batch_id: change.batch?.id ?? null,
    batch_item: change.batch?.item ?? null,
    text_edits: JSON.stringify(change.textEdits),
  };
}

export function toStepRows({ id, steps }: StoredChange): StepRow[] {
  return steps.map((step, position) => ({
    change_id: id,
    position,
    api_version: step.target.apiVersion,
    kind: step.target.kind,
    namespace: step.target.namespace,
    name: step.target.name,
    uid: step.target.uid,
    copy: step.target.copy ?? null,
    file: step.target.file ?? null,
    container: step.container,
    workload: JSON.stringify(step.workload),
    site: step.site,
    operator: step.operator,
    edits: JSON.stringify(step.edits),
    take_back: JSON.stringify(step.takeBack),
    probes_before: JSON.stringify(step.before),
    probes_after: JSON.stringify(step.after),
    state: step.state,
    reach: step.reach,
    command: step.command,
    generation: step.generation,
    cause_before: step.causeBefore,
    baseline: JSON.stringify(step.baseline),
    quiet_seconds: step.quietSeconds,
    watch: JSON.stringify(step.watch),
  }));
}

function fromStepRow(row: StepRow): StoredStep {
  const { api_version: apiVersion, kind, namespace, name, uid, copy, file } = row;
  return {
    target: { apiVersion, kind, namespace, name, uid, ...(copy && { copy }), ...(file && { file }) },
    workload: JSON.parse(row.workload) as StoredStep['workload'],
    container: row.container,
    site: row.site,
    operator: row.operator,
    edits: JSON.parse(row.edits) as StoredStep['edits'],
    takeBack: JSON.parse(row.take_back) as StoredStep['takeBack'],
    before: JSON.parse(row.probes_before) as SomeProbes,
    after: JSON.parse(row.probes_after) as SomeProbes,
    state: row.state,
    reach: row.reach,
    command: row.command,
    generation: row.generation,
    causeBefore: row.cause_before,
    baseline: JSON.parse(row.baseline) as StoredStep['baseline'],
    quietSeconds: row.quiet_seconds,
    watch: JSON.parse(row.watch) as StoredStep['watch'],
  };
}

export function fromRows(row: ChangeRow, steps: StepRow[]): StoredChange {
  const { idempotency_key: key, request_hash: requestHash } = row;
  return {
    id: row.id,
    cluster: { uid: row.cluster_uid, address: row.cluster_address },
    context: row.context,
    actor: row.actor,
    identity: JSON.parse(row.identity) as StoredChange['identity'],
    alsoReaches: JSON.parse(row.also_reaches) as string[],
    createdAt: row.created_at,
    state: row.state,
    detail: row.detail,
    verdict: JSON.parse(row.verdict) as StoredChange['verdict'],
    unblock: JSON.parse(row.unblock) as StoredChange['unblock'],
    unblocked: JSON.parse(row.unblocked) as StoredChange['unblocked'],
    reverted: row.reverted_at === null ? null : { at: row.reverted_at, by: row.reverted_by },
    risks: JSON.parse(row.risks) as Risk[],
    warnings: JSON.parse(row.warnings) as string[],
    idempotency: key !== null && requestHash !== null ? { key, requestHash } : null,
    undoes: row.undoes,
    undoneBy: row.undone_by,
    batch: row.batch_id === null ? null : { id: row.batch_id, item: row.batch_item ?? 0 },
    textEdits: JSON.parse(row.text_edits) as StoredChange['textEdits'],
    steps: steps.map(fromStepRow) as StoredChange['steps'],
  };
}
