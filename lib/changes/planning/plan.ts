import type { StoredChange, StoredStep } from '../../history/stored-change';
import { ProbedeckError } from '../../model/api/errors';
import { formatPath } from '../../model/collections/json';
import { isSome, mapSome, uniqueBy, type Some } from '../../model/collections/some';
import type { TextEdit } from '../../model/files/text-edit';
import type { Manifest, WorkloadManifest } from '../../model/kubernetes/manifest';
import { asStored, heldAt, patchFields, type PatchOperation } from '../../owners/field-patch';
import type { Writer } from '../../sources/source';
import type { Action, DraftedStep, PlanContext, StepRequest } from '../actions/action';
import { readExisting, readTarget, targetIn, type PatchTarget } from './target';

/** What someone asks for: steps of one action on one target. */
export interface ChangeIntent<Request extends StepRequest = StepRequest> {
  action: Action<StoredStep, Request>;
  requests: Some<Request>;
  /** In an undo: the text that the change replaced. */
  restores?: TextEdit[];
}

interface Plan extends Pick<StoredChange, 'steps' | 'risks' | 'warnings' | 'textEdits'> {
  /** One patch for all the steps, so that their pods are replaced once. */
  operations: PatchOperation[];
}

/** Each step starts from what the one before it left, since they may create the same parent. */
export function draftSteps<Request extends StepRequest>(
  target: PatchTarget,
  requests: Request[],
  read: WorkloadManifest[] = [],
): { drafted: DraftedStep<Request>[]; result: Manifest } {
  let manifest: Manifest = target.manifest;
  const drafted = requests.flatMap((request) => {
    const draft = request.draft({ ...target, manifest }, read) as DraftedStep<Request>['draft'];
    const { edits, operations, result } = patchFields(manifest, draft.writes);
    manifest = result;
    return edits.length > 0 ? { request, draft, edits, operations } : [];
  });
  return { drafted, result: manifest };
}

/** With the values that the dry run stored. Throws for a field that it did not keep. */
function withStoredValues(step: DraftedStep<StepRequest>, stored: Manifest, kind: string): DraftedStep<StepRequest> {
  const dropped = step.edits.find(({ path, after }) => after && heldAt(stored, path) === null);
  if (dropped)
    throw new ProbedeckError('rejected', `The API server drops ${formatPath(dropped.path)} from this ${kind}.`);
  return { ...step, edits: asStored(step.edits, stored) };
}

/** Drafts the steps against the live object, and has the source try them in a dry run. Changes nothing. */
export async function planChange(
  writer: Writer,
  context: PlanContext,
  { action, requests, restores }: ChangeIntent,
): Promise<Plan> {
  const noChange = (): ProbedeckError => new ProbedeckError('no-change', action.describeNoChange(requests[0]));
  const target = await readTarget(writer, requests[0].target);
  const read = await readExisting(
    writer,
    requests.flatMap(({ reads = [] }) => reads),
  );
  const { drafted } = draftSteps(target, requests, read);
  if (drafted.length === 0) throw noChange();

  const operations = drafted.flatMap((step) => step.operations);
  const tried = await writer.patch(target.ref, operations, { dryRun: true, restores });
  const { manifest, warnings, placement, textEdits = [] } = tried;
  const planned = await action.plan(
    drafted.map((step) => withStoredValues(step, manifest, target.ref.kind)),
    { ...context, target, placement, patched: targetIn(manifest, target.ref) },
  );
  if (!isSome(planned)) throw noChange();
  return {
    steps: mapSome(planned, ({ step }) => step),
    operations,
    textEdits,
    risks: uniqueBy(
      planned.flatMap(({ risks }) => risks),
      ({ message }) => message,
    ),
    warnings: [...new Set([...warnings, ...planned.flatMap((step) => step.warnings)])],
  };
}
