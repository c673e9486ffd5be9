import type { ContainerStep } from '../../history/stored-change';
import { countOf } from '../../model/text/format';
import { isActive } from '../../model/kubernetes/records';
import type { WorkloadContainer } from '../../model/kubernetes/workload';
import { pausedWorkloads } from '../../owners/pauses';
import { secondsBetween } from '../../triage/symptoms/events';
import { actionOf } from '../actions/registry';
import type { Stall } from './stall';

/** An operator begins at once, but between two pods it may wait for data to be replicated. */
const MAX_WAIT_SECONDS = { toBegin: 120, toGoOn: 15 * 60 };

/** Why a change to an operator's resource is not reaching its pods. Null while it may be on its way. */
export function operatorStall(
  step: ContainerStep,
  containers: WorkloadContainer[],
  { appliedAt, now }: { appliedAt: number; now: number },
): Stall | null {
  const { operator, target } = step;
  if (!operator) return null;
  const active = containers.flatMap(({ replicas }) => replicas).filter(({ pod }) => isActive(pod));
  const updated = active.filter(({ spec }) => actionOf(step).hasArrived(step, spec));
  const passedOn = containers.filter(({ spec }) => actionOf(step).hasArrived(step, spec));
  if (updated.length === active.length && passedOn.length === containers.length) return null;

  const subject = `${target.kind} ${target.name}`;
  const owner = containers[0]?.workload.chain.find(({ ref }) => ref.uid === target.uid)?.record;
  if (owner?.type === 'owner' && owner.pausedBy)
    return { why: `${subject} is paused by ${owner.pausedBy}.`, unblock: null };
  const behind = containers.filter((container) => !passedOn.includes(container));
  const paused = pausedWorkloads(target, behind);
  if (paused.length > 0 && paused.length === behind.length) return { why: paused.join(' '), unblock: null };

  const lastMoveAt = updated.reduce((latest, { pod }) => Math.max(latest, pod.createdAt), appliedAt);
  const begun = passedOn.length > 0;
  if (secondsBetween(lastMoveAt, now) < MAX_WAIT_SECONDS[begun ? 'toGoOn' : 'toBegin']) return null;
  const progress = begun
    ? `has stopped after ${updated.length} of ${countOf(active.length, 'pod')}`
    : 'has not applied it to the pods';
  return {
    why: `${subject} has the change, but ${operator} ${progress}. Check its status and the operator's log.`,
    unblock: null,
  };
}
