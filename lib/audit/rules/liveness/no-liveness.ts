import { withEvidence, failuresSeen } from '../../evidence';
import { runsToCompletion } from '../../pod';
import type { Rule } from '../../rule';
import { noProbes } from '../no-probes';

export const noLiveness: Rule = {
  id: 'no-liveness',
  title: 'No liveness probe',
  severity: 'info',
  description:
    'Nothing restarts the container when it hangs. A wrong liveness probe does more harm than none, so the severity is info and there is no automatic fix. Jobs are not reported; native sidecars are.',
  advice: 'Add one if the app can hang without exiting, on an endpoint that checks only the process.',
  peers: [
    'Polaris livenessProbeMissing',
    'kube-score pod-probes',
    'kube-linter no-liveness-probe',
    'Checkov CKV_K8S_8',
    'Popeye 103',
    'Gatekeeper K8sRequiredProbes',
  ],
  differs:
    'kube-score accepts one probe anywhere in a pod. Probedeck checks each container, because a probe restarts only its own container.',
  yieldsTo: [noProbes],
  check({ container, probes, observed }) {
    if (probes.liveness || runsToCompletion(container)) return null;
    return {
      probe: 'liveness',
      message: `With no liveness probe, a container that hangs stays ${probes.readiness ? 'unready' : 'hung'} until someone deletes its pod.`,
      ...withEvidence(
        observed,
        observed.cause === 'hang' ? failuresSeen(observed, ['readiness'], ['timeout']) : null,
        [],
      ),
    };
  },
};
