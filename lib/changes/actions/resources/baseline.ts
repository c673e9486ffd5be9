import type { ResourcesStep } from '../../../history/stored-change';
import { amountOf } from '../../../model/kubernetes/quantity';
import type { ResourceField, SomeResources } from '../../../model/kubernetes/resources';
import { lifetimeOf } from '../../../triage/symptoms/ending';
import { longestOomKill } from '../../../triage/symptoms/oom-kills';
import { failureBefore, templateBaseline, type FailureBefore } from '../../planning/baseline';
import type { Forecast } from '../../planning/forecast';
import { leakSecondsUnder } from '../../planning/leak-watch';
import type { DryRun } from '../action';
import type { ResourcesRequest } from './request';

// Which failure a change of resources addresses, and how long its container must then stay healthy.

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
  after: SomeResources,
  { shipsMore }: Forecast,
): Pick<
  ResourcesStep,
  'causeBefore' | 'causeTestRoutes' | 'diagnosis' | 'baseline' | 'quietSeconds' | 'watch' | 'failedWith'
> {
  const failure = failureBefore(request, dryRun);
  const failedWith = conditionsOf(failure);
  const common = templateBaseline(
    request.container,
    dryRun,
    failure,
    !shipsMore && addresses(failure, failedWith, after),
  );
  const limitBytes = amountOf(after.memoryLimit ?? request.known?.container.spec.resources.memoryLimit);
  const leakSeconds = failedWith?.oomKill && limitBytes ? leakSecondsUnder(limitBytes, failedWith.oomKill) : 0;
  return { ...common, quietSeconds: Math.max(leakSeconds, common.quietSeconds), failedWith };
}
