import { startBudget } from '../../../model/probe/timing';
import { formatBudget, USUAL_START_SECONDS } from '../../derive';
import { allowStart } from '../../fixes';
import { measured } from '../../headroom';
import type { Rule } from '../../rule';
import { killedWhileStarting } from './killed-while-starting';

export const startupAddsNoTime: Rule = {
  id: 'startup-adds-no-time',
  title: 'Startup probe adds no time',
  severity: 'info',
  description: `The startup probe allows no more time to start than the liveness probe would by itself, and less than the usual ${USUAL_START_SECONDS} s. It is not reported once starts are measured.`,
  advice: "Raise the startup probe's failure threshold. This does not slow down a fast startup.",
  hazards: [7],
  yieldsTo: [killedWhileStarting],
  check(subject) {
    const { startup, liveness } = subject.timings;
    if (!startup || !liveness || startBudget(startup) > startBudget(liveness)) return null;
    if (startBudget(startup) >= USUAL_START_SECONDS || measured(subject.observed, 'start')) return null;
    return {
      probe: 'startup',
      message: `The startup probe can kill a starting app after ${formatBudget(startup)}, while the liveness probe alone would allow ${formatBudget(liveness)}.`,
      fix: allowStart(subject, USUAL_START_SECONDS),
    };
  },
};
