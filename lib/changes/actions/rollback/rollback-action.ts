import type { RollbackStep } from '../../../history/stored-change';
import { valueAt } from '../../../model/collections/json';
import type { ContainerAction } from '../action';
import { planRollback } from './plan';
import { undoRequest, type RollbackRequest } from './request';
import { digestOfCached, digestOfTemplate, TEMPLATE_PATH } from './templates';

/** Restores an earlier revision of a Deployment, StatefulSet or DaemonSet, as `kubectl rollout undo` does. */
export const rollbackAction: ContainerAction<RollbackStep, RollbackRequest> = {
  plan: async (drafted, dryRun) => (await Promise.all(drafted.map((step) => planRollback(step, dryRun)))).flat(),
  undoRequest,
  asRecorded: (manifest) => ({
    metadata: manifest.metadata,
    spec: { template: digestOfTemplate(valueAt(manifest, TEMPLATE_PATH)) },
  }),
  describeNoChange: ({ target }) =>
    `${target.kind} ${target.name} already has the template of this revision: nothing to change.`,
  describe: ({ summary }) => summary,
  view: ({ from, to, differences }) => ({
    before: {},
    after: {},
    rollback: { from: from.revision, to: to.revision, differences },
  }),
  hasArrived: ({ cached }, _container, template) => template !== undefined && digestOfCached(template) === cached,
  whyOnlyWorkaround: () => null,
  explainFailure: () => null,
};
