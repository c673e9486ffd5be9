import type { OwnerAdapter } from '../adapter';

/** It makes no pods of its own. An Argo Rollout may take its template from one. */
export const podTemplate: OwnerAdapter = {
  apiVersion: 'v1',
  kind: 'PodTemplate',
  templatePath: ['template'],
  readRollout: () => ({}),
};
