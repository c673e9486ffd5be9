import type { ResourcesStep } from '../../../history/stored-change';
import { ProbedeckError } from '../../../model/api/errors';
import { sameQuantity } from '../../../model/kubernetes/quantity';
import { EVERY_RESOURCE_FIELD, type SomeResources } from '../../../model/kubernetes/resources';
import { forecastOf } from '../../planning/forecast';
import type { DraftedStep, DryRun, PlannedStep } from '../action';
import { baselineOf } from './baseline';
import { checkResources } from './checks/check-resources';
import { kubectlCommand } from './kubectl-command';
import { resourcesAt, type ResourcesRequest } from './request';

function changedValues(
  { path }: ResourcesRequest,
  { target, patched }: DryRun,
): Pick<ResourcesStep, 'before' | 'after'> {
  const [before, after] = [resourcesAt(target.manifest, path), resourcesAt(patched.manifest, path)];
  const fields = EVERY_RESOURCE_FIELD.filter((field) => !sameQuantity(before[field], after[field]));
  const pick = (all: SomeResources): SomeResources => Object.fromEntries(fields.map((field) => [field, all[field]]));
  return { before: pick(before), after: pick(after) };
}

export async function planResources(
  { request, edits, operations }: DraftedStep<ResourcesRequest>,
  dryRun: DryRun,
): Promise<PlannedStep<ResourcesStep>> {
  const { source, patched } = dryRun;
  if (source.status().kind === 'files')
    throw new ProbedeckError('locked', 'Probedeck changes resources only in a cluster. Edit the file instead.');
  const { destinationId, workload, container } = request;
  const { before, after } = changedValues(request, dryRun);
  const command = kubectlCommand(source.kubectlFlags, { ...request, after }, operations);
  const [forecast, checks] = await Promise.all([
    forecastOf(dryRun, { ...request, action: 'resources', edits, touched: [], location: null, command }),
    checkResources(dryRun, request, after),
  ]);
  return {
    step: {
      action: 'resources',
      state: 'previewed',
      target: patched.ref,
      generation: patched.record.generation,
      destinationId,
      workload,
      container,
      operator: null,
      edits,
      before,
      after,
      reach: forecast.reach,
      takeBack: forecast.takeBack,
      command,
      ...baselineOf(request, dryRun, after, forecast),
    },
    risks: [...checks.risks, ...forecast.risks],
    warnings: [...checks.warnings, ...forecast.warnings],
  };
}
