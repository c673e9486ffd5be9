import type { StoredChange, StoredStep } from '../history/stored-change';
import { containerId } from '../inventory/identity';
import type { Change, ChangeStep, ChangeTarget } from '../model/api/change';
import { describeChange } from '../model/probe/describe-change';
import { isoTime, listOf } from '../model/text/format';
import { checkId, isCheckRef } from '../model/health-check/target';
import { describeCheckEdit } from '../model/health-check/text';
import { maskProbes } from '../model/masking/masking';
import type { Viewer } from '../model/api/people';
import type { ObjectRef } from '../model/kubernetes/records';
import { groupBy, type Some } from '../model/collections/some';
import { checkEditsOf } from './health-check-steps';
import { namespacesOfChange, seesVerdicts } from './visibility';

export function viewRef({ apiVersion, kind, namespace, name, file }: ObjectRef): ChangeTarget {
  return { apiVersion, kind, namespace, name, ...(file && { file }) };
}

function viewStep(sourceKey: string, viewer: Viewer, step: StoredStep): ChangeStep {
  const mayBlameNode = step.causeBefore === 'node-pressure';
  const { target, workload, container, before, after, state, reach, command, takeBack } = step;
  return {
    target: viewRef(target),
    workload: viewRef(workload),
    container,
    containerId: containerId(sourceKey, workload, container),
    before: maskProbes(before),
    after: maskProbes(after, before),
    state,
    reach,
    command,
    takeBack,
    causeBefore: seesVerdicts(viewer, [workload.namespace], { mayBlameNode }) ? step.causeBefore : null,
    ...(isCheckRef(target) && {
      containerId: '',
      healthCheck: { id: checkId(sourceKey, target), ...checkEditsOf(step) },
    }),
  };
}

function describeStep(step: StoredStep): string {
  if (isCheckRef(step.target)) return describeCheckEdit(checkEditsOf(step));
  const { before, after } = step;
  return describeChange(maskProbes(before), maskProbes(after, before));
}

/** With several steps, each is named by what tells them apart. */
export function summaryOf(steps: Some<StoredStep>): string {
  if (steps.length === 1) return describeStep(steps[0]);
  const oneWorkload = steps.every(({ workload }) => workload.name === steps[0].workload.name);
  return groupBy(steps, describeStep)
    .map((alike) => {
      const names = alike.map(({ workload, container }) => (oneWorkload ? container : workload.name));
      return `${describeStep(alike[0])}, in ${listOf(names)}`;
    })
    .join('. ');
}

/** Its detail ends with the verdict's summary. */
function outcomeFor(viewer: Viewer, change: StoredChange): Pick<Change, 'detail' | 'verdict'> {
  const { detail, verdict } = change;
  const mayBlameNode = verdict?.cause === 'node-pressure';
  if (!verdict || seesVerdicts(viewer, namespacesOfChange(change), { mayBlameNode })) return { detail, verdict };
  return { detail: detail && detail.replace(verdict.summary, '').trim(), verdict: null };
}

/** A change as the routes serve it, masked. */
export function viewChange(sourceKey: string, viewer: Viewer, change: StoredChange): Change {
  const { id, state, unblock, unblocked, actor, risks, warnings, undoes, undoneBy } = change;
  const { detail, verdict } = outcomeFor(viewer, change);
  const [first] = change.steps;
  const proofAt = Math.max(
    ...change.steps.map(({ watch, quietSeconds }) => (watch ? watch.since + quietSeconds * 1000 : 0)),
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
    risks,
    warnings,
    undoes,
    undoneBy,
    batch: change.batch?.id ?? null,
  };
}
