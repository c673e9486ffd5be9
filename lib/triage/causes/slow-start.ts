import { formatSeconds } from '../../model/format';
import { timingOf } from '../../model/probe';
import type { CauseRule } from '../evidence';
import { neverPassed, passesElsewhere } from '../findings';
import { allowSlowStart, budgetOf } from '../remedies/start-budget';
import { longestStart } from '../start-time';

export const slowStart: CauseRule = (evidence) => {
  const { faults, container, past, log } = evidence;
  const fault = faults.find((candidate) => {
    // Any failure of a probe that passes in other pods of the same template can be one of starting.
    const early =
      candidate.kind === 'refused' || (candidate.trouble === 'restarting' && passesElsewhere(evidence, candidate));
    return early && neverPassed(candidate);
  });
  const timing = fault && timingOf(fault.settings);
  if (!fault || !timing) return null;

  const measured = longestStart(container.replicas, past?.().longestStart ?? null);
  const tookLonger = measured !== null && measured > budgetOf(timing);
  const works =
    passesElsewhere(evidence, fault) ||
    log?.listeners.some(({ port, on }) => port === fault.port && on === 'reachable');
  const because = [
    ...(measured === null ? [] : [`An earlier start that ended well took up to ${formatSeconds(measured)}.`]),
    ...(log?.listeners.length === 0 ? ['Its log does not say that it began to listen.'] : []),
  ];
  if (fault.trouble !== 'restarting') {
    return {
      cause: 'slow-start',
      confidence: 'possible',
      alternatives: ['wrong-port', 'bound-to-localhost', 'hang'],
      summary: 'It has not begun to listen, and no probe is cutting it short.',
      because,
      advice: 'No timing change will help: read its log for what it is waiting on.',
    };
  }
  // A larger startup budget is no help once the startup probe has passed.
  const helps = fault.probe === 'startup' || !fault.replica.spec.probes.startup;
  return {
    cause: 'slow-start',
    confidence: tookLonger || works ? 'likely' : 'possible',
    alternatives: works ? [] : ['bound-to-localhost', 'wrong-port'],
    summary: `The ${fault.probe} probe gives it ${formatSeconds(budgetOf(timing))} to start, and it is not up by then.`,
    because,
    advice: helps
      ? 'Only more time can tell a slow start from one that is stuck.'
      : 'Point the startup probe at what the liveness probe calls, so that it waits for the same thing.',
    remedy:
      helps && !fault.replica.outdated
        ? allowSlowStart(container.spec.probes, measured, container.control.destination?.limits.startup)
        : null,
  };
};
