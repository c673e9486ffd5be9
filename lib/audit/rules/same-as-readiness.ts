import { formatSeconds } from '../../model/text/format';
import { quoteCall, sameCall } from '../calls';
import { backedBy, hastyKillsSeen } from '../evidence';
import { calmLiveness, patienceOf } from '../fixes';
import type { Rule } from '../rule';
import { gatedServices } from '../traffic';
import { oneFailureKills } from './one-failure-kills';
import { shortStallKills } from './short-stall-kills';

export const sameAsReadiness: Rule = {
  id: 'same-as-readiness',
  title: 'Liveness repeats readiness',
  severity: 'warning',
  description:
    'Both probes make the same call, and liveness gives up no later. An overloaded pod is restarted before it has had a rest from traffic. It is only a note where no Service is seen to select the pod, and for Waypoint, which cannot make them differ.',
  advice: 'Make liveness the more patient of the two, or give it a simpler endpoint.',
  hazards: [3],
  peers: ['kube-score pod-probes-identical', 'Kyverno validate-probes', 'kubectl-probes liveness-same-as-readiness'],
  differs:
    'A shared call passes when liveness is the more patient, which is a sound design. kube-score calls every shared call critical, and Kyverno also reports a container with neither probe.',
  yieldsTo: [oneFailureKills, shortStallKills],
  check(subject) {
    const { container, probes, timings, observed } = subject;
    if (!probes.liveness || !probes.readiness || !timings.liveness || !timings.readiness) return null;
    const { handler: hidden, twin } = container.spec.notes?.limits.liveness ?? {};
    const [kill, drain] = [patienceOf(timings.liveness), patienceOf(timings.readiness)];
    if (kill > drain || hidden || !sameCall(probes.liveness, probes.readiness, container.spec.ports)) return null;
    const order =
      kill === drain ? 'just as it is marked unready' : `before it is marked unready at ${formatSeconds(drain)}`;
    return {
      probe: 'liveness',
      severity: gatedServices(container).length > 0 && !twin ? 'warning' : 'info',
      message: `Liveness and readiness both call ${quoteCall(probes.liveness, container.spec.ports)}, so a pod that stalls for ${formatSeconds(kill)} is restarted ${order}.`,
      fix: twin ? null : calmLiveness(subject),
      ...backedBy(observed, hastyKillsSeen(observed)),
    };
  },
};
