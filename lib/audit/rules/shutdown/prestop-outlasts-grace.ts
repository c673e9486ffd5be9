import { formatSeconds } from '../../../model/text/format';
import { containerTraitsOf } from '../../pod';
import type { Rule } from '../../rule';

export const prestopOutlastsGrace: Rule = {
  id: 'prestop-outlasts-grace',
  title: 'preStop hook uses the whole grace period',
  severity: 'warning',
  description:
    "The preStop hook sleeps for the pod's whole grace period or longer, which leaves the app no time to shut down.",
  advice: 'Raise `terminationGracePeriodSeconds` above the sleep plus the time that the app needs.',
  hazards: [28],
  check({ container }) {
    const sleep = containerTraitsOf(container)?.preStop?.sleepSeconds;
    const { graceSeconds } = container.workload.podSpec;
    if (!sleep || Number.isNaN(graceSeconds) || sleep < graceSeconds) return null;
    return {
      probe: null,
      message: `The preStop hook sleeps ${formatSeconds(sleep)} and the grace period is ${formatSeconds(graceSeconds)}, so the app is killed with no time to finish its work.`,
    };
  },
};
