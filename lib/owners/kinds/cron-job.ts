import type { OwnerAdapter } from '../adapter';

export const cronJob: OwnerAdapter = {
  apiVersion: 'batch/v1',
  kind: 'CronJob',
  plural: 'cronjobs',
  templatePath: ['spec', 'jobTemplate', 'spec', 'template'],
  readRollout: () => ({ mode: 'new-pods-only' }),
};
