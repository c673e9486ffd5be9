import { formatSeconds } from '../../model/text/format';
import { startBudget } from '../../model/probe/timing';
import { formatBudget } from '../derive';
import { allowStart } from '../fixes';
import type { Rule } from '../rule';
import { killedWhileStarting } from './killed-while-starting';

const LONG_DELAY_SECONDS = 30;

export const delayAsStartup: Rule = {
  id: 'delay-as-startup',
  title: 'A delay stands in for a startup probe',
  severity: 'info',
  description: `Liveness waits ${LONG_DELAY_SECONDS} s or more before it begins, and there is no startup probe. A fixed wait is too long for most starts and too short for a slow one.`,
  advice: 'Add a startup probe. The fix leaves the delay, which can go once the startup probe has proved itself.',
  hazards: [6],
  peers: ['kubectl-probes liveness-without-startup'],
  yieldsTo: [killedWhileStarting],
  check(subject) {
    const {
      probes,
      timings: { liveness },
    } = subject;
    if (probes.startup || !liveness || liveness.initialDelaySeconds < LONG_DELAY_SECONDS) return null;
    return {
      probe: 'liveness',
      message: `Liveness waits ${formatSeconds(liveness.initialDelaySeconds)} however fast the app starts, and can still kill a start that takes over ${formatBudget(liveness)}.`,
      fix: allowStart(subject, 2 * startBudget(liveness)),
    };
  },
};
