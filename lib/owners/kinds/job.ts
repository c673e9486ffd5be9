import type { OwnerAdapter } from '../adapter';

export const job: OwnerAdapter = {
  apiVersion: 'batch/v1',
  kind: 'Job',
  plural: 'jobs',
  templatePath: ['spec', 'template'],
  readRollout: () => ({ mode: 'new-pods-only' }),
  lock: ({ metadata: { name } }) =>
    `A Job's pod template cannot be changed. Change the probe in the manifest that created ${name}, and create the Job again.`,
};
