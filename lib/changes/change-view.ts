import { isContainerStep, workloadOf, type StoredChange, type StoredStep } from '../history/stored-change';
import { containerId } from '../inventory/identity';
import type { Change, ChangeStep, ChangeTarget } from '../model/api/change';
import { isoTime, listOf } from '../model/text/format';
import type { Viewer } from '../model/api/people';
import type { ObjectRef } from '../model/kubernetes/records';
import { groupBy, type Some } from '../model/collections/some';
import { actionOf } from './actions/registry';
import { namespacesOfChange, seesVerdicts, visibleRisks } from './visibility';

export function viewRef({ apiVersion, kind, namespace, name, file }: ObjectRef): ChangeTarget {
  return { apiVersion, kind, namespace, name, ...(file && { file }) };
}

function viewStep(sourceKey: string, viewer: Viewer, step: StoredStep): ChangeStep {
  const { action, target, state, reach, command, takeBack } = step;
  const workload = workloadOf(step);
  const { container = '', causeBefore = null, causeTestRoutes: testRoutes = [] } = isContainerStep(step) ? step : {};
  const mayBlameNode = causeBefore === 'node-pressure';
  return {
    action,
    target: viewRef(target),
    workload: viewRef(workload),
    container,
    containerId: container && containerId(sourceKey, workload, container),
    ...actionOf(step).view(step, sourceKey),
    state,
    reach,
    command,
    takeBack,
    causeBefore: seesVerdicts(viewer, [workload.namespace], { mayBlameNode, testRoutes }) ? causeBefore : null,
  };
}

function describeStep(step: StoredStep): string {
  return actionOf(step).describe(step);
}

/** With several steps, each is named by what tells them apart. */
export function summaryOf(steps: Some<StoredStep>): string {
  if (steps.length === 1) return describeStep(steps[0]);
  const oneWorkload = steps.every((step) => workloadOf(step).name === workloadOf(steps[0]).name);
  return groupBy(steps, describeStep)
    .map((alike) => {
      const names = alike.map((step) =>
        oneWorkload && isContainerStep(step) ? step.container : workloadOf(step).name,
      );
      return `${describeStep(alike[0])}, in ${listOf(names)}`;
    })
    .join('. ');
}

/** Its detail ends with the verdict's summary. */
function outcomeFor(viewer: Viewer, change: StoredChange): Pick<Change, 'detail' | 'verdict'> {
  const { detail, verdict } = change;
  const mayBlameNode = verdict?.cause === 'node-pressure';
  if (!verdict || seesVerdicts(viewer, namespacesOfChange(change), { ...verdict, mayBlameNode }))
    return { detail, verdict };
  return { detail: detail && detail.replace(verdict.summary, '').trim(), verdict: null };
}

/** A change as the routes serve it, masked. */
export function viewChange(sourceKey: string, viewer: Viewer, change: StoredChange): Change {
  const { id, state, unblock, unblocked, actor, warnings, undoes, undoneBy } = change;
  const { detail, verdict } = outcomeFor(viewer, change);
  const [first] = change.steps;
  const proofAt = Math.max(
    0,
    ...change.steps
      .filter(isContainerStep)
      .map(({ watch, quietSeconds }) => (watch ? watch.since + quietSeconds * 1000 : 0)),
  );
  return {
    id,
    target: viewRef(first.target),
    state,
    detail,
    watchingUntil: state === 'watching' && proofAt > 0 ? isoTime(proofAt) : null,
    verdict,
    unblock,
    unblocked,
    summary: summaryOf(change.steps),
    actor,
    createdAt: isoTime(change.createdAt),
    steps: change.steps.map((step) => viewStep(sourceKey, viewer, step)),
    reverted: change.reverted,
    risks: visibleRisks(viewer, change),
    warnings,
    undoes,
    undoneBy,
    batch: change.batch?.id ?? null,
  };
}
