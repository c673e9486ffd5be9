import type { RollbackStep } from '../../../history/stored-change';
import type { Risk, TemplateDifference } from '../../../model/api/change';
import { valueAt } from '../../../model/collections/json';
import type { TemplateManifest } from '../../../model/kubernetes/manifest';
import { everyContainer, isActive, type WorkloadRecord } from '../../../model/kubernetes/records';
import { countOf } from '../../../model/text/format';
import { failureBefore, templateBaseline } from '../../planning/baseline';
import { forecastOf } from '../../planning/forecast';
import { leakWatchSeconds } from '../../planning/leak-watch';
import type { DraftedStep, DryRun, PlannedStep } from '../action';
import { differencesBetween, envValuesOf } from './differences';
import { kubectlCommand } from './kubectl-command';
import type { RollbackRequest } from './request';
import { summarise } from './summary';
import { digestOfAnnotation, digestOfCached, digestOfTemplate, TEMPLATE_PATH } from './templates';

type Drafted = DraftedStep<RollbackRequest>;

function riskOf({ request, draft: { to } }: Drafted): Risk {
  const what = request.isUndo
    ? `This deploys revision ${to.revision} again, which was rolled back.`
    : 'A rollback restores only the pod template.';
  return {
    code: 'rollback',
    message: `${what} It does not undo a database migration, or a change to a ConfigMap or Secret.`,
  };
}

/** Null unless an unfinished rollout has left pods of the restored revision, which need no replacing. */
function partialReach({ request, draft: { to } }: Drafted, { rollout }: WorkloadRecord): string | null {
  const { pods = [], versions = [] } = request.known?.container.workload ?? {};
  const restored = versions.find(({ ref }) => ref.name === to.name)?.template;
  const active = pods.filter(({ record }) => isActive(record));
  const kept = active.filter(({ template }) => template === restored).length;
  if (kept === 0 || rollout.mode === 'on-delete') return null;
  const others = active.length > kept ? `, and replaces ${countOf(active.length - kept, 'other pod')}` : '';
  const stuck =
    rollout.mode === 'ordered' && others
      ? ' A pod that is not ready has to be deleted to get the restored template.'
      : '';
  return `Keeps ${countOf(kept, 'pod')} of revision ${to.revision}${others}.${stuck}`;
}

/** The step is followed through a container that runs in the restored pods. */
function containerToFollow({ container }: RollbackRequest, { template: { containers } }: WorkloadRecord): string {
  return (
    (containers.find(({ name }) => name === container) ?? containers.find(({ role }) => role === 'app'))?.name ??
    container
  );
}

/** Only where triage blames a rollout can a rollback take the credit for a recovery. */
function addresses({ known, isUndo }: RollbackRequest): boolean {
  return !isUndo && Boolean(known?.assessment?.verdict.rollout);
}

export async function planRollback(drafted: Drafted, dryRun: DryRun): Promise<PlannedStep<RollbackStep>[]> {
  const {
    request,
    draft: { from, to },
  } = drafted;
  const { source, target, patched } = dryRun;
  if (target.record.type !== 'workload' || patched.record.type !== 'workload') return [];
  const before = valueAt(target.manifest, TEMPLATE_PATH) as TemplateManifest;
  const after = valueAt(patched.manifest, TEMPLATE_PATH) as TemplateManifest;
  const edit = {
    part: 'template',
    path: TEMPLATE_PATH,
    before: digestOfTemplate(before),
    after: digestOfTemplate(after),
    created: null,
  } as const;
  if (edit.before === edit.after) return [];

  const differences = differencesBetween(before, after);
  const annotations = drafted.edits.filter(({ path }) => path[0] === 'metadata');
  const fields = differences.map(({ path }) => ({
    ...edit,
    path: [...TEMPLATE_PATH, ...path],
    before: valueAt(before, path) ?? null,
    after: valueAt(after, path) ?? null,
  }));
  // The new pods are made from the restored template, so it is that one's images which may have moved.
  const forecast = await forecastOf(
    { ...dryRun, target: { ...target, record: patched.record } },
    {
      ...request,
      action: 'rollback',
      destination: undefined,
      edits: fields,
      touched: [],
      location: null,
      command: kubectlCommand(source.kubectlFlags, target.ref, to),
    },
  );
  const container = containerToFollow(request, patched.record);
  const envValues = [before, after].flatMap(envValuesOf);
  const restored = everyContainer(patched.record.template).find(({ name }) => name === container);
  const failure = failureBefore(request, dryRun);
  const leakSeconds = leakWatchSeconds(failure.trouble, restored?.resources);
  const baseline = templateBaseline(container, dryRun, failure, addresses(request) && leakSeconds !== null);
  const step: RollbackStep = {
    action: 'rollback',
    state: 'previewed',
    target: patched.ref,
    generation: patched.record.generation,
    destinationId: request.destinationId,
    workload: patched.ref,
    container,
    operator: null,
    edits: [edit],
    from,
    to,
    cached: digestOfCached(patched.record.template),
    annotations: annotations.map((each) => ({
      name: each.part,
      before: digestOfAnnotation(each.before),
      after: digestOfAnnotation(each.after),
    })),
    summary: summarise(to.revision, target.record.template, patched.record.template, envValues),
    differences: [
      ...differences.map(({ difference }) => difference),
      ...annotations.map((each): TemplateDifference => ({
        container: null,
        field: `Deployment annotation ${each.part}`,
        change: (each.before === null && 'added') || (each.after === null && 'removed') || 'changed',
      })),
    ],
    reach: partialReach(drafted, patched.record) ?? forecast.reach,
    takeBack: forecast.takeBack,
    command: forecast.command,
    ...baseline,
    quietSeconds: Math.max(baseline.quietSeconds, leakSeconds ?? 0),
  };
  // Nothing else rolls out with it: it sets the whole template.
  const risks = forecast.risks.filter(({ code }) => code !== 'pending-changes');
  return [{ step, risks: [riskOf(drafted), ...risks], warnings: forecast.warnings }];
}
