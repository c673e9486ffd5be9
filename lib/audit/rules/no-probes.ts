import { PROBE_TYPES } from '../../model/probe/probe';
import { isMain, runsToCompletion, siblingsOf } from '../pod';
import type { Rule } from '../rule';
import { hpaCountsWarmUp } from './startup/hpa-counts-warm-up';
import { noReadiness } from './readiness/no-readiness';

export const noProbes: Rule = {
  id: 'no-probes',
  title: 'No probes',
  severity: 'info',
  description:
    'The container has no probe of any type, and nothing is known to depend on its readiness. Jobs, and other pods that run to completion, are not reported.',
  advice: 'If the app has a health endpoint, add a probe for it. A sidecar that exits when it fails needs no probe.',
  peers: ['Kyverno require-pod-probes', 'Popeye 102', 'Gatekeeper K8sRequiredProbes'],
  differs: 'This rule replaces `no-liveness` and `ungated-rollout`, so that the problem is reported once.',
  yieldsTo: [noReadiness, hpaCountsWarmUp],
  check({ container, probes }) {
    if (PROBE_TYPES.some((type) => probes[type]) || runsToCompletion(container)) return null;
    const ungated = isMain(container) && !siblingsOf(container).some((other) => other.probes.readiness);
    return {
      probe: null,
      message: `The container has no probes, so it is not restarted if it hangs${ungated ? ', and a pod that starts but does not work counts as ready' : ''}.`,
    };
  },
};
