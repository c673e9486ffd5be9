import { formatSeconds } from '../../model/format';
import { killedOnCarriedFailures, lifetimeOf } from '../ending';
import type { CauseRule } from '../evidence';

const ADVICE = 'No probe change will help: read the previous log.';

export const crash: CauseRule = ({ symptoms }) => {
  for (const { ending, replica } of symptoms) {
    const termination = replica.status?.termination;
    if (!ending || !termination) continue;
    if (ending.by === 'start-error') {
      const summary = 'Its command could not be started. No probe change will help: check the command and the image.';
      return { cause: 'crash', confidence: 'confirmed', summary };
    }
    if (ending.by === 'exit') {
      const lifetime = lifetimeOf(termination);
      const when = lifetime === null ? '' : ` after ${formatSeconds(lifetime)}`;
      const summary = `It exits by itself with code ${termination.exitCode}${when}. ${ADVICE}`;
      return { cause: 'crash', confidence: ending.certain ? 'confirmed' : 'likely', summary };
    }
    if (killedOnCarriedFailures(replica, termination)) {
      const summary = `The probe's kill came too early to be its own doing: it counted failures of earlier instances, which exited by themselves. ${ADVICE}`;
      return { cause: 'crash', confidence: 'likely', summary };
    }
  }
  return null;
};
