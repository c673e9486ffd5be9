import { formatSeconds } from '../../../model/text/format';
import { withEvidence, transientKillsSeen } from '../../evidence';
import { relaxLiveness } from '../../fixes';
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
    return {
      probe: 'liveness',
      message: `A single liveness probe response that takes over ${formatSeconds(timings.liveness.timeoutSeconds)} restarts the container.`,
      fix: relaxLiveness(subject),
      ...withEvidence(observed, transientKillsSeen(observed)),
    };
  },
};
