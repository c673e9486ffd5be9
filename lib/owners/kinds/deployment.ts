import type { OwnerAdapter } from '../adapter';

/** A percentage rounds down, as the Deployment controller's does. */
function podsAllowedDown(maxUnavailable: number | string, replicas: number): number {
  return typeof maxUnavailable === 'number' ? maxUnavailable : Math.floor((parseInt(maxUnavailable) * replicas) / 100);
}

export const deployment: OwnerAdapter = {
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  plural: 'deployments',
  templatePath: ['spec', 'template'],
  readRollout({ spec, status }) {
    const replicas = spec?.replicas ?? 1;
    const strategy = spec?.strategy?.type === 'Recreate' ? 'recreate' : 'rolling';
    return {
      mode: spec?.paused ? 'paused' : strategy,
      replicas,
      readyReplicas: status?.readyReplicas ?? 0,
      allAtOnce: podsAllowedDown(spec?.strategy?.rollingUpdate?.maxUnavailable ?? '25%', replicas) >= replicas,
    };
  },
};
