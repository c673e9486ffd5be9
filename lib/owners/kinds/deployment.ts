import { truncate } from '../../model/text/format';
import { maskText } from '../../model/masking/masking';
import { replicaCounts, type OwnerAdapter } from '../adapter';

/** A percentage rounds down, as the Deployment controller's does. */
function podsAllowedDown(maxUnavailable: number | string, replicas: number): number {
  return typeof maxUnavailable === 'number' ? maxUnavailable : Math.floor((parseInt(maxUnavailable) * replicas) / 100);
}

export const deployment: OwnerAdapter = {
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  plural: 'deployments',
  templatePath: ['spec', 'template'],
  readRollout(manifest) {
    const { spec, status } = manifest;
    const failure = status?.conditions?.find(
      (condition) => condition.type === 'ReplicaFailure' && condition.status === 'True',
    );
    const { replicas, readyReplicas } = replicaCounts(manifest);
    const strategy = spec?.strategy?.type === 'Recreate' ? 'recreate' : 'rolling';
    return {
      mode: spec?.paused ? 'paused' : strategy,
      replicas,
      readyReplicas,
      allAtOnce: podsAllowedDown(spec?.strategy?.rollingUpdate?.maxUnavailable ?? '25%', replicas) >= replicas,
      ...(failure && { refusal: truncate(maskText(failure.message ?? 'no reason is given'), 300) }),
    };
  },
};
