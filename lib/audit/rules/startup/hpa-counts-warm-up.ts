import { formatSeconds } from '../../../model/text/format';
import { addReadiness } from '../../fixes';
import { isMain, siblingsOf } from '../../pod';
import type { Rule } from '../../rule';
import { noReadiness } from '../readiness/no-readiness';

/** The default of the controller manager's --horizontal-pod-autoscaler-cpu-initialization-period. */
const WARM_UP_SECONDS = 300;

export const hpaCountsWarmUp: Rule = {
  id: 'hpa-counts-warm-up',
  title: 'Autoscaler counts startup CPU as load',
  severity: 'warning',
  description: `A HorizontalPodAutoscaler that scales on CPU ignores pods that are not ready yet, for their first ${formatSeconds(WARM_UP_SECONDS)}. This pod has no startup or readiness probe, or has taken longer than that to start.`,
  advice:
    'Add a startup or readiness probe that passes once the warm-up is over. For a longer start, slow the scale-up in `behavior`.',
  hazards: [26],
  yieldsTo: [noReadiness],
  check(subject) {
    const {
      container,
      observed: { startSeconds },
    } = subject;
    const autoscaler = container.workload.autoscalers.find(({ scalesOnCpu }) => scalesOnCpu);
    if (!autoscaler || !isMain(container)) return null;
    const consequence = `HorizontalPodAutoscaler ${autoscaler.ref.name} can count startup CPU as load and add more pods`;
    if (![container.spec, ...siblingsOf(container)].some(({ probes }) => probes.startup ?? probes.readiness)) {
      return {
        probe: 'readiness',
        message: `A new pod is ready immediately, so ${consequence}.`,
        fix: addReadiness(subject),
      };
    }
    if (startSeconds === null || startSeconds <= WARM_UP_SECONDS) return null;
    return {
      probe: null,
      message: `Startup takes longer than the ${formatSeconds(WARM_UP_SECONDS)} allowed for warm-up, so ${consequence}.`,
      evidence: `The longest startup seen took ${formatSeconds(startSeconds)}.`,
    };
  },
};
