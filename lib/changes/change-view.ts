import type { StoredChange, StoredStep } from '../history/stored-change';
import { containerId } from '../inventory/identity';
import type { Change, ChangeStep } from '../model/change';
import { describeChange } from '../model/describe-change';
import { isoTime } from '../model/format';
import { maskProbes } from '../model/masking';

function viewStep(
  sourceKey: string,
  { target, container, before, after, state, reach, command }: StoredStep,
): ChangeStep {
  const { apiVersion, kind, namespace, name } = target;
  return {
    target: { apiVersion, kind, namespace, name },
    container,
    containerId: containerId(sourceKey, target, container),
    before: maskProbes(before),
    after: maskProbes(after, before),
    state,
    reach,
    command,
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
    target: viewStep(sourceKey, first).target,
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
    risks,
    warnings,
    undoes,
    undoneBy,
  };
}
