import { formatSeconds } from '../../../model/text/format';
import { sameJson } from '../../../model/collections/json';
import { timingOf, type ProbeType, type Timing } from '../../../model/probe/probe';
import { killWindow, startBudget } from '../../../model/probe/timing';
import { formatBudget } from '../../derive';
import { allowStart } from '../../fixes';
import { specsAsRun } from '../../pod';
import type { RuleMatch, Rule, RuleInput } from '../../rule';

/** A start that takes more than this share of its time is too close. */
const SAFE_SHARE = 0.8;

type Sign = Pick<RuleMatch, 'severity' | 'evidence'> & { seconds: number; clause: string };

function observedSign({ container, timings, observed }: RuleInput, type: ProbeType, timing: Timing): Sign | null {
  const { startSeconds, cause } = observed;
  // An edit that gives more time than the pods have had has not been tried yet.
  const tried = specsAsRun(container).some(({ probes }) => {
    const own = timingOf(probes.startup ?? probes.liveness);
    return own && startBudget(own) >= startBudget(timing);
  });
  if (cause === 'slow-start' && tried) {
    const evidence = 'Triage reports a slow start.';
    return {
      seconds: Math.max(startSeconds ?? 0, 1.5 * startBudget(timing)),
      clause: 'the app needs longer',
      severity: 'critical',
      evidence,
    };
  }
  if (startSeconds === null || startSeconds <= SAFE_SHARE * startBudget(timing)) return null;
  // A start is timed until the pod is ready. So it may show only how late readiness first asks...
  const { readiness } = timings;
  if (readiness && startSeconds <= readiness.initialDelaySeconds + readiness.periodSeconds) return null;
  // ...or, where pods outlived this very probe, that it passes long before readiness does.
  const outlasts = startSeconds > killWindow(timing, 'hang').latest;
  if (outlasts && container.replicas.some(({ spec }) => sameJson(timingOf(spec.probes[type]), timing))) return null;
  return {
    seconds: startSeconds,
    clause: `startup has taken ${formatSeconds(startSeconds)}`,
    severity: outlasts ? 'critical' : 'warning',
    evidence: `The longest startup seen took ${formatSeconds(startSeconds)}.`,
  };
}

function writtenSign({ probes, timings: { readiness } }: RuleInput, timing: Timing): Sign | null {
  if (probes.startup || !readiness || readiness.initialDelaySeconds <= startBudget(timing)) return null;
  const seconds = readiness.initialDelaySeconds;
  return {
    seconds,
    clause: `the readiness probe's initial delay suggests that startup takes ${formatSeconds(seconds)}`,
  };
}

export const killedWhileStarting: Rule = {
  id: 'killed-while-starting',
  title: 'Too little time to start',
  severity: 'warning',
  description: `Startup has used over ${SAFE_SHARE * 100}% of the time that the startup probe, or else the liveness probe, always allows; or the readiness probe's initial delay is longer than that time. The severity is critical when startup takes longer than is allowed.`,
  advice: 'Add a startup probe, or raise its failure threshold. This does not slow down a fast startup.',
  hazards: [5],
  check(subject) {
    const type = subject.probes.startup ? 'startup' : 'liveness';
    const timing = subject.timings[type];
    const sign = timing && (observedSign(subject, type, timing) ?? writtenSign(subject, timing));
    if (!timing || !sign) return null;
    const { seconds, clause, ...rank } = sign;
    return {
      probe: type,
      message: `The ${type} probe can kill the app ${formatBudget(timing)} after the container starts, but ${clause}.`,
      fix: allowStart(subject, 2 * seconds),
      ...rank,
    };
  },
};
