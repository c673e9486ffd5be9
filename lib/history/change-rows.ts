import type { ChangeState, Risk, StepState } from '../model/api/change';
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
  action: StoredStep['action'];
  state: StepState;
  api_version: string;
  kind: string;
  namespace: string;
  name: string;
  uid: string;
  copy: string | null;
  file: string | null;
  generation: number;
  destination_id: string;
  workload: string | null;
  container: string | null;
  edits: string;
  /** All the fields that no query needs, so that a new action needs no new column. */
  details: string;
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
  return steps.map((step, position) => {
    const fields = { workload: null, container: null, ...step };
    const { action, state, target, generation, destinationId, workload, container, edits, ...details } = fields;
    return {
      change_id: id,
      position,
      action,
      state,
      api_version: target.apiVersion,
      kind: target.kind,
      namespace: target.namespace,
      name: target.name,
      uid: target.uid,
      copy: target.copy ?? null,
      file: target.file ?? null,
      generation,
      destination_id: destinationId,
      workload: workload && JSON.stringify(workload),
      container,
      edits: JSON.stringify(edits),
      details: JSON.stringify(details),
    };
  });
}

function fromStepRow(row: StepRow): StoredStep {
  const { action, state, api_version: apiVersion, kind, namespace, name, uid, copy, file, generation } = row;
  return {
    action,
    state,
    target: { apiVersion, kind, namespace, name, uid, ...(copy && { copy }), ...(file && { file }) },
    generation,
    destinationId: row.destination_id,
    ...(row.workload !== null && { workload: JSON.parse(row.workload) as unknown, container: row.container }),
    edits: JSON.parse(row.edits) as unknown,
    ...(JSON.parse(row.details) as object),
  } as StoredStep;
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
