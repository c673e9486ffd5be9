import { toleratedStallOf } from '../../../model/probe/sizing';
import { formatSeconds } from '../../../model/text/format';
import { withEvidence, transientKillsSeen } from '../../evidence';
import { outlastReadiness } from '../../fixes';
import { measured } from '../../headroom';
import type { Rule } from '../../rule';
import { gatedServices } from '../../traffic';
import { oneFailureKills } from './one-failure-kills';
import { sameAsReadiness } from './same-as-readiness';
import { shortStallKills } from './short-stall-kills';

export const killedBeforeUnready: Rule = {
  id: 'killed-before-unready',
  title: 'Container is restarted while it still gets traffic',
  severity: 'warning',
  description:
    'When the app stalls, the liveness probe fails before the readiness probe, so a Service sends requests to the pod until it is killed. The severity is info when Services are unknown. It is not reported once stalls are measured.',
  advice: 'Raise the failure threshold of the liveness probe, or make the readiness probe fail sooner.',
  hazards: [3],
  peers: ['kubectl-probes liveness-faster-than-readiness'],
  yieldsTo: [oneFailureKills, shortStallKills, sameAsReadiness],
  check(subject) {
    const { container, timings, observed } = subject;
    if (!timings.liveness || !timings.readiness || measured(observed, 'stall')) return null;
    const [kill, drain] = [toleratedStallOf(timings.liveness), toleratedStallOf(timings.readiness)];
    const served = gatedServices(container).length > 0;
    // Within one period, which of them acts first is a matter of chance.
    if (drain - kill < timings.liveness.periodSeconds || (!served && container.workload.services)) return null;
    return {
      probe: 'liveness',
      severity: served ? 'warning' : 'info',
      message: `A stalled pod is restarted after ${formatSeconds(kill)} while it still gets requests, because the readiness probe takes ${formatSeconds(drain)} to mark it unready.`,
      fix: outlastReadiness(subject),
      ...withEvidence(observed, transientKillsSeen(observed)),
    };
  },
};
