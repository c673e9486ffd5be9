import { formatSeconds } from '../../../model/text/format';
import { timingOf, type Timing } from '../../../model/probe/probe';
import { startGateOf } from '../../../model/probe/replay';
import { budgetFor } from '../../../model/probe/sizing';
import { startBudget } from '../../../model/probe/timing';
import { formatBudget } from '../../derive';
import { allowStart } from '../../fixes';
import { measured, measuredMatch } from '../../headroom';
import { specsAsRun } from '../../pod';
import type { Rule, RuleInput } from '../../rule';

function isSlowStart({ container, observed }: RuleInput, timing: Timing): boolean {
  if (observed.cause !== 'slow-start' || !observed.trouble) return false;
  // An edit that gives more time than the pods have had has not been tried yet.
  return specsAsRun(container).some(({ probes }) => {
    const own = timingOf(probes[startGateOf(probes)]);
    return own && startBudget(own) >= startBudget(timing);
  });
}

export const killedWhileStarting: Rule = {
  id: 'killed-while-starting',
  title: 'Too little time to start',
  severity: 'warning',
  description:
    "A measured start came close to the time that the startup probe, or else the liveness probe, always allows. With none measured: the readiness probe's initial delay is longer than that time. The severity is critical while Triage reports a slow start.",
  advice: 'Add a startup probe, or raise its failure threshold. This does not slow down a fast startup.',
  hazards: [5],
  check(subject) {
    const { probes, timings, observed } = subject;
    const probe = startGateOf(probes);
    const timing = timings[probe];
    if (!timing) return null;
    const limit = `The ${probe} probe can kill the app ${formatBudget(timing)} after the container starts`;
    if (isSlowStart(subject, timing)) {
      const evidence = 'Triage reports a slow start.';
      return { probe, severity: 'critical', message: `${limit}, but the app needs longer.`, evidence };
    }
    const start = measured(observed, 'start');
    if (start)
      return start.risk === 'tight' ? measuredMatch(observed, start, `${limit}, which leaves too little room.`) : null;
    const delay = timings.readiness?.initialDelaySeconds ?? 0;
    if (probes.startup || delay <= startBudget(timing)) return null;
    return {
      probe,
      message: `${limit}, but the readiness probe's initial delay suggests that startup takes ${formatSeconds(delay)}.`,
      fix: allowStart(subject, budgetFor(delay)),
    };
  },
};
