import type { CauseRule } from '../evidence';
import { neverPassed, passesElsewhere, provenElsewhere } from '../findings';
import { adoptKnownGood } from '../remedies/repoint';

const NO_SUCH_PAGE = [404, 405, 410];

export const wrongPath: CauseRule = (evidence) => {
  const fault = evidence.faults.find(({ latest }) => NO_SUCH_PAGE.includes(latest.signal.status ?? 0));
  if (!fault || !neverPassed(fault) || passesElsewhere(evidence, fault)) return null;
  const proven = provenElsewhere(evidence, fault);
  const remedy = adoptKnownGood(evidence, fault);
  return {
    cause: 'wrong-path',
    confidence: proven ? 'confirmed' : 'likely',
    // Some servers answer 404 until the app inside them has been deployed.
    alternatives: proven ? [] : ['wrong-port', 'slow-start'],
    summary: `The app answers ${fault.latest.signal.status} on the ${fault.probe} probe's path.`,
    advice: remedy ? undefined : 'Test the path that the app really serves, and it can be applied in one click.',
    remedy,
  };
};
