import type { StoredStep } from '../history/stored-change';
import type { Risk } from '../model/api/change';
import type { Destination, FieldEdit } from '../model/kubernetes/destination';
import { ProbedeckError } from '../model/api/errors';
import { isCheckRef } from '../model/health-check/target';
import { formatPath } from '../model/collections/json';
import type { Manifest } from '../model/kubernetes/manifest';
import { mapProbeTypes, typesIn, type SomeProbes } from '../model/probe/probe';
import { changedTypes } from '../model/probe/probe-edit';
import { isSome, mapSome, uniqueBy, type Some } from '../model/collections/some';
import type { TextEdit } from '../model/files/text-edit';
import type { WorkloadContainer } from '../model/kubernetes/workload';
import { asStored, heldAt, patchFields, type PatchOperation } from '../owners/field-patch';
import type { Finder, Source, Writer } from '../sources/source';
import type { Assessment } from '../triage/assess';
import { baselineOf } from './baseline';
import { forecastOf, type Forecast } from './forecast';
import type { Draft, Intent } from './intent';
import { quietSecondsFor } from './quiet-period';
import { readTarget, targetIn, type Target } from './target';

export interface Known {
  container: WorkloadContainer;
  assessment: Assessment | null;
}

export interface StepRequest extends Pick<StoredStep, 'target' | 'workload' | 'container' | 'site' | 'operator'> {
  intent: Intent;
  /** What the cache knows of the container. An undo may reach outside the namespaces that are watched. */
  known: Known | undefined;
  destination: Destination | undefined;
  /** Every container that the site holds the probes of. */
  reached: WorkloadContainer[];
  /** An earlier change to the container that is not proved yet. Its fresh pods only look well. */
  unproved: StoredStep | undefined;
}

/** A step as it is asked for, before the write path adds what it knows. */
export type Step = Omit<StepRequest, 'unproved' | 'reached'>;

export interface Plan {
  steps: Some<StoredStep>;
  /** One patch for all the steps, so that their pods are replaced once. */
  operations: PatchOperation[];
  risks: Risk[];
  warnings: string[];
  textEdits: TextEdit[];
}

interface Tools {
  source: Source;
  writer: Writer;
  finder: Finder | null;
}

interface Drafted<Request = StepRequest> {
  request: Request;
  draft: Draft;
  edits: FieldEdit[];
  operations: PatchOperation[];
}

interface Tried extends Drafted {
  before: SomeProbes;
  after: SomeProbes;
}

function noChange({ operator, target }: StepRequest): ProbedeckError {
  const own = isCheckRef(target) ? 'The health check is set' : 'The probes are set';
  const subject = operator ? `${target.kind} ${target.name} sets the probes` : own;
  return new ProbedeckError('no-change', `${subject} that way already: nothing to change.`);
}

/** Each step starts from what the one before it left, since they may create the same parent. */
export function draftInTurn<Request extends { intent: Intent }>(
  target: Target,
  requests: Request[],
): { drafts: Drafted<Request>[]; result: Manifest } {
  let manifest: Manifest = target.manifest;
  const drafts = requests.flatMap((request) => {
    const draft = request.intent({ ...target, manifest });
    const { edits, operations, result } = patchFields(manifest, draft.writes);
    manifest = result;
    return edits.length > 0 ? { request, draft, edits, operations } : [];
  });
  return { drafts, result: manifest };
}

/** The step as the dry run stored it. Defaults are filled in there, so what read as a change may turn out to be none. */
function asTried(drafted: Drafted, target: Target, stored: Manifest): Tried | [] {
  const { request, draft, edits } = drafted;
  const dropped = edits.find(({ path, after }) => after && heldAt(stored, path) === null);
  if (dropped) {
    throw new ProbedeckError('rejected', `The cluster drops ${formatPath(dropped.path)} from this ${target.ref.kind}.`);
  }
  const [before, after] = [draft.before, draft.afterIn(stored)];
  if (!request.operator && !isCheckRef(target.ref) && changedTypes(before, after).length === 0) return [];
  return { ...drafted, before, after, edits: asStored(edits, stored) };
}

function toStep({ request, edits, before, after }: Tried, forecast: Forecast, patched: Target): StoredStep {
  const { workload, container, site, operator, known, unproved } = request;
  const trouble = known?.assessment?.verdict.recovered === false ? known.assessment : null;
  const shipsMore = forecast.risks.some(({ code }) => code === 'pending-changes');
  const probes = { ...(known?.container.spec.probes ?? mapProbeTypes(() => null)), ...after };
  return {
    target: patched.ref,
    workload,
    container,
    site,
    operator,
    edits,
    before,
    after,
    state: 'previewed',
    reach: forecast.reach,
    takeBack: forecast.takeBack,
    command: forecast.command,
    generation: patched.record.generation,
    ...(known
      ? baselineOf({ container: known.container, trouble, unproved, before, after, operator, shipsMore })
      : { causeBefore: null, baseline: null }),
    quietSeconds: quietSecondsFor(trouble, probes, typesIn(after), unproved),
    watch: null,
  };
}

/** Works out steps with one target against the live object, and has the source try them. Changes nothing. */
export async function planChange(
  { source, writer, finder }: Tools,
  requests: Some<StepRequest>,
  restores?: TextEdit[],
): Promise<Plan> {
  const target = await readTarget(writer, requests[0].target);
  const { drafts } = draftInTurn(target, requests);
  if (drafts.length === 0) throw noChange(requests[0]);

  const operations = drafts.flatMap((drafted) => drafted.operations);
  const dryRun = await writer.patch(target.ref, operations, { dryRun: true, restores });
  const tried = drafts.flatMap((drafted) => asTried(drafted, target, dryRun.manifest));
  if (!isSome(tried)) throw noChange(requests[0]);

  const touched = tried.map(({ request, after }) => ({ container: request.container, types: typesIn(after) }));
  const foreseen = await Promise.all(
    mapSome(tried, async (step) => ({
      step,
      ...(await forecastOf(source, finder, target, { ...step.request, ...step }, touched)),
    })),
  );
  const patched = targetIn(dryRun.manifest, target.ref);
  return {
    steps: mapSome(foreseen, ({ step, ...forecast }) => toStep(step, forecast, patched)),
    operations,
    textEdits: dryRun.textEdits ?? [],
    risks: uniqueBy(
      foreseen.flatMap(({ step, risks }) => [...step.draft.risks, ...risks]),
      ({ message }) => message,
    ),
    warnings: [...new Set([...dryRun.warnings, ...foreseen.flatMap(({ warnings }) => warnings)])],
  };
}
