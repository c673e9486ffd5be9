import type { StoredChange, StoredStep } from '../history/stored-change';
import { containerId } from '../inventory/identity';
import type { Change, ChangeStep, ChangeTarget } from '../model/change';
import { describeChange } from '../model/describe-change';
import { isoTime } from '../model/format';
import { maskProbes } from '../model/masking';
import type { ObjectRef } from '../model/records';

function viewRef({ apiVersion, kind, namespace, name }: ObjectRef): ChangeTarget {
  return { apiVersion, kind, namespace, name };
}

function viewStep(sourceKey: string, step: StoredStep): ChangeStep {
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
  };
}

export function summaryOf({ before, after }: StoredStep): string {
  return describeChange(maskProbes(before), maskProbes(after, before));
}

/** A change as the routes serve it, masked. */
export function viewChange(sourceKey: string, change: StoredChange): Change {
  const { id, state, detail, verdict, unblock, unblocked, actor, risks, warnings, undoes, undoneBy } = change;
  const [first] = change.steps;
  const { watch, quietSeconds } = first;
  return {
    id,
    target: viewRef(first.target),
    state,
    detail,
    watchingUntil: state === 'watching' && watch ? isoTime(watch.since + quietSeconds * 1000) : null,
    verdict,
    unblock,
    unblocked,
    summary: summaryOf(first),
    actor,
    createdAt: isoTime(change.createdAt),
    steps: change.steps.map((step) => viewStep(sourceKey, step)),
    reverted: change.reverted,
    risks,
    warnings,
    undoes,
    undoneBy,
  };
}
