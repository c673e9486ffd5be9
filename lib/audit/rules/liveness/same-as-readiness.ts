import { MAX_STALL_SECONDS, toleratedStallOf } from '../../../model/probe/sizing';
import { formatSeconds } from '../../../model/text/format';
import { quoteCall, sameCall } from '../../calls';
import { withEvidence, transientKillsSeen } from '../../evidence';
import { outlastReadiness } from '../../fixes';
import { measured } from '../../headroom';
import type { Rule } from '../../rule';
import { gatedServices } from '../../traffic';
import { oneFailureKills } from './one-failure-kills';
import { shortStallKills } from './short-stall-kills';

export const sameAsReadiness: Rule = {
  id: 'same-as-readiness',
  title: 'Liveness probe is the same as the readiness probe',
  severity: 'warning',
  description: `Both probes make the same call, and the liveness probe fails at the same time or sooner, within ${MAX_STALL_SECONDS} s. An overloaded pod is restarted before it can recover without traffic. The severity is info when no Service is known to select the pod, for TCP and gRPC checks, which seldom depend on load, and for Waypoint, which cannot make them differ. It is not reported once stalls are measured.`,
  advice: 'Make the liveness probe tolerate more failures than the readiness probe, or give it a simpler endpoint.',
  hazards: [3],
  peers: ['kube-score pod-probes-identical', 'Kyverno validate-probes', 'kubectl-probes liveness-same-as-readiness'],
  differs:
    'The same call in both probes is not reported when the liveness probe waits longer, which is a good design. kube-score calls every shared call critical, and Kyverno also reports a container with neither probe.',
  yieldsTo: [oneFailureKills, shortStallKills],
  check(subject) {
    const { container, probes, timings, observed } = subject;
    if (!probes.liveness || !probes.readiness || !timings.liveness || !timings.readiness) return null;
    const { handler: hidden, twin } = container.spec.notes?.limits.liveness ?? {};
    const [kill, drain] = [toleratedStallOf(timings.liveness), toleratedStallOf(timings.readiness)];
    if (kill > drain || kill >= MAX_STALL_SECONDS || measured(observed, 'stall')) return null;
    if (hidden || !sameCall(probes.liveness, probes.readiness, container.spec.ports)) return null;
    const runsAppCode = probes.liveness.httpGet ?? probes.liveness.exec;
    const order =
      kill === drain
        ? 'at the same time as it is marked unready'
        : `before it is marked unready at ${formatSeconds(drain)}`;
    return {
      probe: 'liveness',
      severity: gatedServices(container).length > 0 && runsAppCode && !twin ? 'warning' : 'info',
      message: `The liveness and readiness probes both use ${quoteCall(probes.liveness, container.spec.ports)}, so a pod that stalls for ${formatSeconds(kill)} is restarted ${order}.`,
      fix: twin ? null : outlastReadiness(subject),
      ...withEvidence(observed, transientKillsSeen(observed)),
    };
  },
};
