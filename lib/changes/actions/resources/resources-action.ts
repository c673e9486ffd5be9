import type { ResourcesStep } from '../../../history/stored-change';
import { sameQuantity } from '../../../model/kubernetes/quantity';
import { describeResourceChange, resourceFieldsIn, toResourceEdits } from '../../../model/kubernetes/resources';
import type { Assessment } from '../../../triage/assess';
import { describeDelay, isOnlyDelayed, longestOomKill } from '../../../triage/symptoms/oom-kills';
import type { ContainerAction } from '../action';
import { planResources } from './plan';
import { undoRequest, type ResourcesRequest } from './request';

function explainRelapse({ failedWith }: ResourcesStep, { observation }: Assessment): string | null {
  const [before, now] = [failedWith?.oomKill, longestOomKill(observation.symptoms.map(({ replica }) => replica))];
  if (!before || !now) return null;
  return isOnlyDelayed(before, now)
    ? `${describeDelay(before, now)} It probably has a memory leak.`
    : 'The container was OOMKilled again.';
}

/** Sets a container's CPU and memory requests and limits in its pod template. */
export const resourcesAction: ContainerAction<ResourcesStep, ResourcesRequest> = {
  plan: (drafted, dryRun) => Promise.all(drafted.map((step) => planResources(step, dryRun))),
  undoRequest,
  describeNoChange: () => 'The container already has these resources: nothing to change.',
  describe: ({ before, after }) => describeResourceChange(before, after),
  view: ({ before, after }) => ({
    before: {},
    after: {},
    resources: { before: toResourceEdits(before), after: toResourceEdits(after) },
  }),
  hasArrived: ({ after }, { resources }) =>
    resourceFieldsIn(after).every((field) => sameQuantity(resources[field], after[field])),
  whyOnlyWorkaround: () => null,
  explainFailure: () => null,
  explainRelapse,
  explainQuietPeriod: ({ failedWith }) =>
    failedWith?.oomKill ? 'a memory leak would take time to fill the new limit' : null,
};
