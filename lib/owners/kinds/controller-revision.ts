import type { OwnerAdapter } from '../adapter';

/** A past template of a StatefulSet or DaemonSet. It tells what an outdated pod has yet to receive. */
export const controllerRevision: OwnerAdapter = {
  apiVersion: 'apps/v1',
  kind: 'ControllerRevision',
  plural: 'controllerrevisions',
  templatePath: ['data', 'spec', 'template'],
  readRollout: () => ({}),
};
