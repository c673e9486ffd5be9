import { formatSeconds } from '../../../model/text/format';
import { withEvidence, transientKillsSeen } from '../../evidence';
import { relaxLiveness } from '../../fixes';
import { measured, measuredMatch } from '../../headroom';
import type { Rule } from '../../rule';

export const oneFailureKills: Rule = {
  id: 'one-failure-kills',
  title: 'One liveness failure restarts the container',
  severity: 'warning',
  description:
    'The liveness probe has a failure threshold of 1, so one lost packet or one pause restarts the container.',
  advice: 'Raise the failure threshold to 3 or more.',
  hazards: [1],
  check(subject) {
    const { timings, observed } = subject;
    if (timings.liveness?.failureThreshold !== 1) return null;
    const message = `A single liveness probe response that takes over ${formatSeconds(timings.liveness.timeoutSeconds)} restarts the container.`;
    const stall = measured(observed, 'stall');
    if (stall?.risk === 'tight') return measuredMatch(observed, stall, message);
    return {
      probe: 'liveness',
      message,
      fix: relaxLiveness(subject),
      ...withEvidence(observed, transientKillsSeen(observed)),
    };
  },
};
