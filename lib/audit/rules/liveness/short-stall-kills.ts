import { toleratedStallOf } from '../../../model/probe/sizing';
import { formatSeconds } from '../../../model/text/format';
import { withEvidence, transientKillsSeen } from '../../evidence';
import { relaxLiveness } from '../../fixes';
import { measured, measuredMatch } from '../../headroom';
import type { Rule } from '../../rule';
import { oneFailureKills } from './one-failure-kills';

const MIN_TOLERANCE_SECONDS = 15;

export const shortStallKills: Rule = {
  id: 'short-stall-kills',
  title: 'A short stall restarts the container',
  severity: 'warning',
  description: `The liveness probe can restart the container after a stall of under ${MIN_TOLERANCE_SECONDS} s, which a garbage collection or a busy node can cause. The severity is info for a TCP probe, which most stalls do not fail. Once stalls are measured, it is reported only if they come close to the limit.`,
  advice: 'Raise the failure threshold or the period.',
  hazards: [2],
  yieldsTo: [oneFailureKills],
  check(subject) {
    const { probes, timings, observed } = subject;
    const { liveness } = timings;
    const stall = measured(observed, 'stall');
    if (stall) {
      const message =
        'The liveness probe gives up too soon, so a stall that would end by itself can restart the container.';
      return stall.risk === 'tight' ? measuredMatch(observed, stall, message) : null;
    }
    if (!liveness || toleratedStallOf(liveness) >= MIN_TOLERANCE_SECONDS) return null;
    return {
      probe: 'liveness',
      severity: probes.liveness?.tcpSocket ? 'info' : 'warning',
      message: `A stall of ${formatSeconds(toleratedStallOf(liveness))} can restart the container: the liveness probe runs every ${formatSeconds(liveness.periodSeconds)} with a failure threshold of ${liveness.failureThreshold}.`,
      fix: relaxLiveness(subject),
      ...withEvidence(observed, transientKillsSeen(observed)),
    };
  },
};
