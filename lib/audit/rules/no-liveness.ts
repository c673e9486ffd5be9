import { backedBy, failuresSeen } from '../evidence';
import { runsToCompletion } from '../pod';
import type { Rule } from '../rule';
import { noProbes } from './no-probes';

export const noLiveness: Rule = {
  id: 'no-liveness',
  title: 'Has no liveness probe',
  severity: 'info',
  description:
    'Nothing restarts the container when it hangs. That is only a note, since a wrong liveness probe does more harm than none, and so there is no fix to press. Jobs are left alone; native sidecars are not.',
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
    'kube-score is content with one probe anywhere in a pod. Here each container is judged, as a probe restarts only its own.',
  yieldsTo: [noProbes],
  check({ container, probes, observed }) {
    if (probes.liveness || runsToCompletion(container)) return null;
    return {
      probe: 'liveness',
      message: `A container that hangs stays ${probes.readiness ? 'unready' : 'as it is'} until someone deletes its pod.`,
      ...backedBy(observed, observed.cause === 'hang' ? failuresSeen(observed, ['readiness'], ['timeout']) : null, []),
    };
  },
};
