import type { ResourcesStep } from '../../../history/stored-change';
import { amountOf } from '../../../model/kubernetes/quantity';
import type { OomKill, ResourceField, SomeResources } from '../../../model/kubernetes/resources';
import { lifetimeOf } from '../../../triage/symptoms/ending';
import { longestOomKill } from '../../../triage/symptoms/oom-kills';
import { failureBefore, templateBaseline, type FailureBefore } from '../../planning/baseline';
import type { DryRun } from '../action';
import type { ResourcesRequest } from './request';

// Which failure a change of resources addresses, and how long its container must then stay healthy.

/** How much an app uses at its start is not known. It is taken to be at most this share of the old limit. */
const MAX_SHARE_USED_AT_START = 0.9;

/** The longest that a steady leak could take to fill the new limit. It had only the rest of the old one to fill. */
export function leakSecondsUnder(limitBytes: number, kill: OomKill): number {
  const room = limitBytes / kill.limitBytes - MAX_SHARE_USED_AT_START;
  // Kubernetes cuts its times to whole seconds.
  return Math.ceil(((kill.seconds + 1) * room) / (1 - MAX_SHARE_USED_AT_START));
}

/** What the failing pods ran with, and how they ended. A step that follows an unproved one takes these over. */
function conditionsOf({ trouble, unproved }: FailureBefore): ResourcesStep['failedWith'] {
  if (unproved?.action === 'resources') return unproved.failedWith;
  const replicas = trouble?.observation.symptoms.map(({ replica }) => replica) ?? [];
  const [worst] = replicas;
  if (!worst) return null;
  // The last ending may be unclear where earlier ones were OOM kills.
  const [limitBytes, { termination } = {}] = [amountOf(worst.spec.resources.memoryLimit), worst.status ?? undefined];
  const seconds = (termination && termination.reason !== 'StartError' && lifetimeOf(termination)) || 0;
  const assumed = limitBytes ? { limitBytes, seconds, whileStarting: false } : null;
  const oomKill = trouble?.verdict.cause === 'oom' ? (longestOomKill(replicas) ?? assumed) : null;
  return { resources: worst.spec.resources, oomKill };
}

function raises(field: ResourceField, before: SomeResources, after: SomeResources): boolean {
  const unset = field.endsWith('Limit') ? Infinity : 0;
  return after[field] !== undefined && (amountOf(after[field]) ?? unset) > (amountOf(before[field]) ?? unset);
}

function addresses(
  { cause, trouble, unproved }: FailureBefore,
  failedWith: ResourcesStep['failedWith'],
  after: SomeResources,
): boolean {
  if (!failedWith || unproved?.baseline?.addresses === false) return false;
  const { resources, oomKill } = failedWith;
  if (cause === 'timeout' || cause === 'slow-start')
    return raises('cpuLimit', resources, after) || raises('cpuRequest', resources, after);
  // With no limit left, or with a leak that is known, no period of quiet proves anything.
  const leaks = trouble?.weighedFacts.some(({ kind }) => kind === 'leak');
  return oomKill !== null && !leaks && after.memoryLimit !== null && raises('memoryLimit', resources, after);
}

export function baselineOf(
  request: ResourcesRequest,
  dryRun: DryRun,
  { after, shipsMore }: { after: SomeResources; shipsMore: boolean },
): Pick<ResourcesStep, 'causeBefore' | 'diagnosis' | 'baseline' | 'quietSeconds' | 'watch' | 'failedWith'> {
  const failure = failureBefore(request, dryRun);
  const failedWith = conditionsOf(failure);
  const common = templateBaseline(request, dryRun, () => !shipsMore && addresses(failure, failedWith, after));
  const limitBytes = amountOf(after.memoryLimit ?? request.known?.container.spec.resources.memoryLimit);
  const leakSeconds = failedWith?.oomKill && limitBytes ? leakSecondsUnder(limitBytes, failedWith.oomKill) : 0;
  return { ...common, quietSeconds: Math.max(leakSeconds, common.quietSeconds), failedWith };
}
