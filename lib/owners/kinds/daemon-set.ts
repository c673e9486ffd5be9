import type { OwnerAdapter } from '../adapter';

export const daemonSet: OwnerAdapter = {
  apiVersion: 'apps/v1',
  kind: 'DaemonSet',
  plural: 'daemonsets',
  templatePath: ['spec', 'template'],
  readRollout: ({ metadata, spec, status }) => ({
    mode: spec?.updateStrategy?.type === 'OnDelete' ? 'on-delete' : 'rolling',
    replicas: status?.desiredNumberScheduled ?? 0,
    readyReplicas: status?.numberReady ?? 0,
    revision: metadata.annotations?.['deprecated.daemonset.template.generation'] ?? null,
  }),
};
