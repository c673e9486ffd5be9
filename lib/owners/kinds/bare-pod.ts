import type { OwnerAdapter } from '../adapter';

/** Until it is applied, a pod's manifest is a template like any other. */
export const barePod: OwnerAdapter = {
  apiVersion: 'v1',
  kind: 'Pod',
  onlyInFiles: true,
  templatePath: [],
  readRollout: () => ({}),
};
