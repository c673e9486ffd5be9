import type { ProbesStep } from '../../../history/stored-change';
import type { Risk } from '../../../model/api/change';
import { sameJson } from '../../../model/collections/json';
import type { ProbeSelection } from '../../../model/kubernetes/template-diff';
import { mapProbeTypes, timingOf, typesIn, type SomeProbes } from '../../../model/probe/probe';
import { applyEdits, changedTypes } from '../../../model/probe/probe-edit';
import { newLoopOf } from '../../../model/probe/replay';
import { baselineOf } from './baseline';
import { failureBefore } from '../../planning/baseline';
import { forecastOf, type Forecast } from '../../planning/forecast';
import { kubectlCommand } from './kubectl-command';
import { quietSecondsFor } from '../../following/quiet-period';
import type { DraftedStep, DryRun, PlannedStep } from '../action';
import type { ProbesRequest } from './request';

interface ChangedStep extends DraftedStep<ProbesRequest> {
  before: SomeProbes;
  after: SomeProbes;
}

function toStep({ request, edits, before, after }: ChangedStep, forecast: Forecast, dryRun: DryRun): ProbesStep {
  const { workload, container, destinationId, operator, known } = request;
  const failure = failureBefore(request, dryRun);
  const probes = { ...(known?.container.spec.probes ?? mapProbeTypes(() => null)), ...after };
  return {
    action: 'probes',
    state: 'previewed',
    target: dryRun.patched.ref,
    generation: dryRun.patched.record.generation,
    destinationId,
    workload,
    container,
    operator,
    edits,
    before,
    after,
    reach: forecast.reach,
    takeBack: forecast.takeBack,
    command: forecast.command,
    ...(known
      ? baselineOf({ container: known.container, ...failure, before, after, operator, shipsMore: forecast.shipsMore })
      : { causeBefore: null, baseline: null }),
    causeTestRoutes: failure.testRoutes,
    diagnosis: failure.diagnosis,
    quietSeconds: quietSecondsFor(failure.trouble, probes, typesIn(after), failure.unproved),
    watch: null,
  };
}

/** Going back to a loop is what an undo of a cure is for, and an edit that leaves one as it is makes nothing worse. */
function loopRisks({ request: { known, isUndo }, after }: ChangedStep, { lookup }: DryRun): Risk[] {
  if (!known || isUndo || known.container.replicas.length === 0) return [];
  const { probes } = known.container.spec;
  const message = newLoopOf(lookup.evidenceOf(known.container), probes, { ...probes, ...after });
  return message ? [{ code: 'loop', message }] : [];
}

/** By the values, so that it is asked however a recommendation is applied. */
function cautionRisks({ request: { known, isUndo }, after }: ChangedStep, { tunings }: DryRun): Risk[] {
  const recommended = known && !isUndo ? tunings.tuningOf(known)?.recommended : null;
  if (!known || !recommended?.caution) return [];
  const advised = applyEdits(known.container.spec.probes, recommended.probes);
  const isTaken = typesIn(advised).some((type) =>
    sameJson(timingOf(advised[type] ?? null), timingOf(after[type] ?? null)),
  );
  return isTaken ? [{ code: 'little-evidence', message: recommended.caution }] : [];
}

async function planStep(
  step: ChangedStep,
  dryRun: DryRun,
  touched: ProbeSelection[],
): Promise<PlannedStep<ProbesStep>> {
  const { request, draft, edits, after, operations } = step;
  const { source, target } = dryRun;
  const forecast = await forecastOf(dryRun, {
    ...request,
    action: 'probes',
    edits,
    touched,
    location: source.locate(request.workload, request.container, typesIn(after)[0] ?? null),
    command: kubectlCommand(source.kubectlFlags, { ...step, target: target.ref }, operations),
  });
  return {
    step: toStep(step, forecast, dryRun),
    risks: [...loopRisks(step, dryRun), ...cautionRisks(step, dryRun), ...draft.risks, ...forecast.risks],
    warnings: forecast.warnings,
  };
}

export function planProbes(drafted: DraftedStep<ProbesRequest>[], dryRun: DryRun): Promise<PlannedStep<ProbesStep>[]> {
  // The dry run fills in defaults, so what looked like a change may turn out to be none.
  const changed = drafted
    .map((step) => ({ ...step, before: step.draft.before, after: step.draft.afterIn(dryRun.patched.manifest) }))
    .filter(({ request, before, after }) => request.operator || changedTypes(before, after).length > 0);
  const touched = changed.map(({ request, after }) => ({ container: request.container, types: typesIn(after) }));
  return Promise.all(changed.map((step) => planStep(step, dryRun, touched)));
}
