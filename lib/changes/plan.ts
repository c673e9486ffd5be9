import type { StoredStep } from '../history/stored-change';
import type { Risk } from '../model/change';
import type { Destination } from '../model/destination';
import { ProbedeckError } from '../model/errors';
import { formatPath } from '../model/json';
import { mapProbeTypes, typesIn } from '../model/probe';
import { changedTypes } from '../model/probe-edit';
import type { WorkloadContainer } from '../model/workload';
import { asStored, heldAt, patchFields, type PatchOperation } from '../owners/field-patch';
import { nextDeployWarnings } from '../owners/next-deploy';
import type { Source, Writer } from '../sources/source';
import type { Assessment } from '../triage/assess';
import { consequencesOf } from './consequences';
import type { Intent } from './intent';
import { kubectlCommand } from './kubectl-command';
import { quietSecondsFor } from './quiet-period';
import { takeBackOf } from './take-back';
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

export interface PlannedStep {
  step: StoredStep;
  operations: PatchOperation[];
  risks: Risk[];
  warnings: string[];
}

function noChange({ operator, target }: StepRequest): ProbedeckError {
  const subject = operator ? `${target.kind} ${target.name} sets the probes` : 'The probes are set';
  return new ProbedeckError('no-change', `${subject} that way already: nothing to change.`);
}

function pauseWarnings({ ref, record }: Target): string[] {
  if (record.type !== 'owner' || !record.pausedBy) return [];
  return [`${ref.kind} ${ref.name} is paused by ${record.pausedBy}, so no pod gets this until that is cleared.`];
}

/** Works a step out against the live object, and has the API server try it. Changes nothing. */
export async function planStep(source: Source, writer: Writer, request: StepRequest): Promise<PlannedStep> {
  const { workload, container, site, operator, known, destination, reached, unproved } = request;
  const target = await readTarget(writer, request.target);
  const draft = request.intent(target);
  const { edits: planned, operations } = patchFields(target.manifest, draft.writes);
  if (planned.length === 0) throw noChange(request);

  const dryRun = await writer.patch(target.ref, operations, { dryRun: true });
  const dropped = planned.find(({ path, after }) => after && heldAt(dryRun.manifest, path) === null);
  if (dropped)
    throw new ProbedeckError('rejected', `The cluster drops ${formatPath(dropped.path)} from this ${target.ref.kind}.`);
  // The server fills in defaults, so an edit that reads as a change may turn out to be none.
  const [before, after] = [draft.before, draft.afterIn(dryRun.manifest)];
  if (!operator && changedTypes(before, after).length === 0) throw noChange(request);
  const edits = asStored(planned, dryRun.manifest);

  const deployer = target.record.deployer ?? destination?.deployer ?? null;
  const overruledBy = destination?.overruledBy ?? null;
  const takeBack = await takeBackOf(source.finder, { target: target.ref, overruledBy, deployer }, { fresh: true });
  const own = known?.container;
  const { reach, risks } = consequencesOf(
    target,
    destination?.operator ?? null,
    { own, others: reached.filter(({ id }) => id !== own?.id) },
    { container, types: typesIn(after) },
  );
  const assessment = known?.assessment ?? null;
  const probes = { ...(own?.spec.probes ?? mapProbeTypes(() => null)), ...after };
  const written = { target: target.ref, edits, before, after };
  return {
    step: {
      ...written,
      workload,
      container,
      site,
      operator,
      state: 'previewed',
      reach,
      takeBack,
      command: kubectlCommand(source.kubectlFlags, written, operations),
      generation: targetIn(dryRun.manifest, target.ref).record.generation,
      causeBefore: assessment?.verdict.cause ?? unproved?.causeBefore ?? null,
      quietSeconds: quietSecondsFor(assessment, probes, unproved),
      watch: null,
    },
    operations,
    risks: [
      ...(overruledBy && takeBack ? [{ code: 'overruled', message: takeBack.sentence } as const] : []),
      ...draft.risks,
      ...risks,
    ],
    warnings: [
      ...dryRun.warnings,
      ...pauseWarnings(target),
      ...(overruledBy ? [] : nextDeployWarnings(target.record, target.manifest, edits)),
    ],
  };
}
