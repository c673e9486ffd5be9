import { formatSeconds } from '../../../model/text/format';
import { withEvidence, transientKillsSeen } from '../../evidence';
import { relaxLiveness, toleratedStallOf } from '../../fixes';
import type { Rule } from '../../rule';
import { oneFailureKills } from './one-failure-kills';

const MIN_TOLERANCE_SECONDS = 15;

export const shortStallKills: Rule = {
  id: 'short-stall-kills',
  title: 'A short stall restarts the container',
  severity: 'warning',
  description: `The liveness probe can restart the container after a stall of under ${MIN_TOLERANCE_SECONDS} s, which a garbage collection or a busy node can cause.`,
  advice: 'Raise the failure threshold or the period.',
  hazards: [2],
  yieldsTo: [oneFailureKills],
  check(subject) {
    const {
      timings: { liveness },
      observed,
    } = subject;
    if (!liveness || toleratedStallOf(liveness) >= MIN_TOLERANCE_SECONDS) return null;
    return {
      probe: 'liveness',
      message: `A stall of ${formatSeconds(toleratedStallOf(liveness))} can restart the container: the liveness probe runs every ${formatSeconds(liveness.periodSeconds)} with a failure threshold of ${liveness.failureThreshold}.`,
      fix: relaxLiveness(subject),
      ...withEvidence(observed, transientKillsSeen(observed)),
    };
  },
};
