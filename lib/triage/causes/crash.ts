import { formatSeconds } from '../../model/format';
import { killedOnCarriedFailures, lifetimeOf } from '../ending';
import type { CauseRule } from '../evidence';

const ADVICE = 'No probe change will help: read the previous log.';

export const crash: CauseRule = ({ symptoms, log }) => {
  const because = log?.endsInError ? ['Its previous log ends with an error.'] : [];
  for (const { ending, replica } of symptoms) {
    const termination = replica.status?.termination;
    if (!ending || !termination) continue;
    if (ending.by === 'start-error') {
      const advice = 'No probe change will help: check the command and the image.';
      return { cause: 'crash', confidence: 'confirmed', summary: 'Its command could not be started.', advice };
    }
    if (ending.by === 'exit') {
      const lifetime = lifetimeOf(termination);
      const when = lifetime === null ? '' : ` after ${formatSeconds(lifetime)}`;
      return {
        cause: 'crash',
        confidence: ending.certain ? 'confirmed' : 'possible',
        alternatives: ending.certain ? [] : ['hang', 'timeout'],
        summary: `It exits by itself with code ${termination.exitCode}${when}.`,
        because: [
          ending.certain
            ? 'No probe killed it.'
            : 'No event shows a probe kill at that time, but one may have been lost.',
          ...because,
        ],
        advice: ADVICE,
      };
    }
    if (killedOnCarriedFailures(replica, termination)) {
      return {
        cause: 'crash',
        confidence: 'likely',
        summary: 'It exits by itself, and now and then the probe gets there first.',
        because: [
          'That kill came too early for this instance alone: it counted failures of earlier ones, which no probe ended.',
          ...because,
        ],
        advice: ADVICE,
      };
    }
  }
  return null;
};
