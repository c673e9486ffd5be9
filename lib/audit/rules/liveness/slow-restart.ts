import { DAY_MS } from '../../../model/durations';
import { formatSeconds } from '../../../model/text/format';
import { withEvidence } from '../../evidence';
import type { Rule } from '../../rule';

const LONG_GRACE_SECONDS = 120;
const SIGKILL_EXIT_CODE = 137;

export const slowRestart: Rule = {
  id: 'slow-restart',
  title: 'Long grace period delays a restart',
  severity: 'info',
  description: `The pod's grace period is over ${LONG_GRACE_SECONDS} s, and the liveness probe does not set its own. An app that hangs may ignore SIGTERM, and then stays down for the whole grace period.`,
  advice:
    'Set `terminationGracePeriodSeconds` on the liveness probe, to as long as the app needs to save its state. That time depends on the app, so there is no automatic fix.',
  hazards: [15],
  check({ container, probes: { liveness }, observed }) {
    const { graceSeconds } = container.workload.podSpec;
    const isLong = graceSeconds > LONG_GRACE_SECONDS;
    if (!liveness || liveness.terminationGracePeriodSeconds !== undefined || !isLong) return null;
    const waitedOut = container.replicas.some(({ pod, status }) => {
      const { exitCode, reason, finishedAt } = status?.termination ?? {};
      const forced =
        exitCode === SIGKILL_EXIT_CODE && reason !== 'OOMKilled' && observed.now - (finishedAt ?? 0) <= DAY_MS;
      return forced && observed.livenessKills.some(({ podUid }) => podUid === pod.ref.uid);
    });
    return {
      probe: 'liveness',
      message: `A hung container that ignores SIGTERM stays down for ${formatSeconds(graceSeconds)} more after the liveness probe has failed.`,
      ...withEvidence(
        observed,
        waitedOut ? 'After a liveness failure, the container had to be killed with SIGKILL.' : null,
        ['hang'],
      ),
    };
  },
};
