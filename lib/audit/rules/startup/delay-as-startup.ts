import { formatSeconds } from '../../../model/text/format';
import { startBudget } from '../../../model/probe/timing';
import { formatBudget, USUAL_START_SECONDS } from '../../derive';
import { allowStart } from '../../fixes';
import { measured } from '../../headroom';
import type { Rule } from '../../rule';
import { killedWhileStarting } from './killed-while-starting';

const LONG_DELAY_SECONDS = 30;

export const delayAsStartup: Rule = {
  id: 'delay-as-startup',
  title: 'Long initial delay instead of a startup probe',
  severity: 'info',
  description: `The liveness probe has an initial delay of ${LONG_DELAY_SECONDS} s or more, and there is no startup probe. A fixed delay is too long for most starts and too short for a slow one. It is not reported once starts are measured.`,
  advice: 'Add a startup probe. The fix keeps the delay. Remove it once you have seen the startup probe work.',
  hazards: [6],
  peers: ['kubectl-probes liveness-without-startup'],
  yieldsTo: [killedWhileStarting],
  check(subject) {
    const { probes, timings, observed } = subject;
    const { liveness } = timings;
    if (probes.startup || !liveness || liveness.initialDelaySeconds < LONG_DELAY_SECONDS) return null;
    if (measured(observed, 'start')) return null;
    const budget = startBudget(liveness);
    return {
      probe: 'liveness',
      message: `The liveness probe waits ${formatSeconds(liveness.initialDelaySeconds)} even if the app starts faster, and can still kill an app that needs over ${formatBudget(liveness)} to start.`,
      // A startup probe may not take time from a start, and must not allow still more than this.
      fix: budget < USUAL_START_SECONDS ? allowStart(subject, budget) : null,
    };
  },
};
