import type { CauseRule } from '../evidence';
import { adoptKnownGood, weakenToTcp } from '../remedies/repoint';

export const authRequired: CauseRule = (evidence) => {
  const fault = evidence.faults.find(({ latest }) => latest.signal.status === 401 || latest.signal.status === 403);
  if (!fault) return null;
  const { status } = fault.latest.signal;
  return {
    cause: 'auth-required',
    confidence: status === 401 ? 'likely' : 'possible',
    // A 403 is also how some servers turn down plain HTTP, or a Host that they do not know.
    alternatives: status === 401 ? ['wrong-path'] : ['tls-mismatch', 'wrong-path'],
    summary: `The ${fault.probe} probe's path answers ${status}: it wants a login that the kubelet does not have.`,
    advice: 'The cure is a health path that needs no login. If the app has one, test it.',
    remedy: adoptKnownGood(evidence, fault) ?? weakenToTcp(evidence, fault),
  };
};
