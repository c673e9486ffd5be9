import { formatSeconds } from '../../model/text/format';
import { backedBy, hastyKillsSeen } from '../evidence';
import { calmLiveness, patienceOf } from '../fixes';
import type { Rule } from '../rule';
import { gatedServices } from '../traffic';
import { oneFailureKills } from './one-failure-kills';
import { sameAsReadiness } from './same-as-readiness';
import { shortStallKills } from './short-stall-kills';

export const killedBeforeUnready: Rule = {
  id: 'killed-before-unready',
  title: 'Restarted while it still gets traffic',
  severity: 'warning',
  description:
    'Liveness acts on a stall sooner than readiness does, so a Service sends requests to the pod until it is killed. It is only a note where Services are unknown.',
  advice: 'Make liveness more patient, or readiness quicker.',
  hazards: [3],
  peers: ['kubectl-probes liveness-faster-than-readiness'],
  yieldsTo: [oneFailureKills, shortStallKills, sameAsReadiness],
  check(subject) {
    const { container, timings, observed } = subject;
    if (!timings.liveness || !timings.readiness) return null;
    const [kill, drain] = [patienceOf(timings.liveness), patienceOf(timings.readiness)];
    const served = gatedServices(container).length > 0;
    // Within one period, which of them acts first is a matter of chance.
    if (drain - kill < timings.liveness.periodSeconds || (!served && container.workload.services)) return null;
    return {
      probe: 'liveness',
      severity: served ? 'warning' : 'info',
      message: `A stalled pod is restarted after ${formatSeconds(kill)} with requests still arriving, as readiness takes ${formatSeconds(drain)} to stop them.`,
      fix: calmLiveness(subject),
      ...backedBy(observed, hastyKillsSeen(observed)),
    };
  },
};
