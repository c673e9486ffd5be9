import { formatSeconds } from '../../../model/text/format';
import { startBudget } from '../../../model/probe/timing';
import { formatBudget } from '../../derive';
import type { Rule } from '../../rule';

export const startOutlastsRollout: Rule = {
  id: 'start-outlasts-rollout',
  title: 'Startup may exceed the rollout deadline',
  severity: 'info',
  description:
    "The time allowed to start, plus `minReadySeconds`, reaches the Deployment's `progressDeadlineSeconds`. The severity is warning once a startup has taken that long.",
  advice: 'Raise `progressDeadlineSeconds` above the longest startup time.',
  hazards: [25],
  check({ container, probes, timings, observed: { startSeconds } }) {
    const type = probes.startup ? 'startup' : 'liveness';
    const [timing, progress] = [timings[type], container.workload.record?.progress];
    if (!timing || !progress) return null;
    const { deadlineSeconds, minReadySeconds } = progress;
    if (startBudget(timing) + minReadySeconds < deadlineSeconds) return null;
    const settling = minReadySeconds > 0 ? ` and then ${formatSeconds(minReadySeconds)} to count as available` : '';
    const seen = startSeconds !== null && startSeconds + minReadySeconds >= deadlineSeconds;
    return {
      probe: type,
      message: `A pod may take ${formatBudget(timing)} to start${settling}, but its rollout is marked failed after ${formatSeconds(deadlineSeconds)}.`,
      ...(seen && { severity: 'warning', evidence: `The longest startup seen took ${formatSeconds(startSeconds)}.` }),
    };
  },
};
