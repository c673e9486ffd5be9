import { PROBE_TYPES } from '../../model/probe/probe';
import { isMain, runsToCompletion, siblingsOf } from '../pod';
import type { Rule } from '../rule';
import { hpaCountsWarmUp } from './hpa-counts-warm-up';
import { noReadiness } from './no-readiness';

export const noProbes: Rule = {
  id: 'no-probes',
  title: 'Has no probes',
  severity: 'info',
  description:
    'The container has no probe of any type, and nothing is seen to depend on its readiness. Jobs, and other pods that run to completion, are left alone.',
  advice: 'If it has a health endpoint, probe it. A helper that exits when it goes wrong needs none.',
  peers: ['Kyverno require-pod-probes', 'Popeye 102', 'Gatekeeper K8sRequiredProbes'],
  differs: 'It stands in for `no-liveness` and `ungated-rollout`, so that one gap makes one finding.',
  yieldsTo: [noReadiness, hpaCountsWarmUp],
  check({ container, probes }) {
    if (PROBE_TYPES.some((type) => probes[type]) || runsToCompletion(container)) return null;
    const ungated = isMain(container) && !siblingsOf(container).some((other) => other.probes.readiness);
    return {
      probe: null,
      message: `Nothing checks this container, so a hang is never restarted${ungated ? ', and a pod that starts but does not work counts as ready' : ''}.`,
    };
  },
};
