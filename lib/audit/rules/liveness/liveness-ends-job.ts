import { toleratedStallOf } from '../../../model/probe/sizing';
import { formatSeconds } from '../../../model/text/format';
import { withEvidence, transientKillsSeen } from '../../evidence';
import type { Rule } from '../../rule';

export const livenessEndsJob: Rule = {
  id: 'liveness-ends-job',
  title: 'Liveness probe can end a Job early',
  severity: 'info',
  description:
    'The pod has a `restartPolicy` of Never or OnFailure. A liveness failure then stops the work, and an app that exits with 0 on SIGTERM counts as having finished it.',
  advice: 'Limit a Job with `activeDeadlineSeconds`, or make the app exit with an error when it is stopped.',
  hazards: [24],
  check({ container, probes, timings, observed }) {
    const policy = container.workload.podSpec.traits?.restartPolicy;
    if (!probes.liveness || container.spec.role !== 'app' || (policy !== 'Never' && policy !== 'OnFailure'))
      return null;
    const stall = timings.liveness ? `a stall of ${formatSeconds(toleratedStallOf(timings.liveness))}` : 'a stall';
    return {
      probe: 'liveness',
      message: `With restartPolicy ${policy}, ${stall} fails the liveness probe and stops the work, which counts as completed if the app then exits with 0.`,
      ...withEvidence(observed, transientKillsSeen(observed)),
    };
  },
};
