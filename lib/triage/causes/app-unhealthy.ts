import type { FailureKind } from '../../model/failure';
import type { Cause } from '../../model/verdict';
import type { CauseRule, Fault } from '../evidence';
import { neverPassed } from '../findings';
import { howItFails } from '../observations';

const APP_SAYS_NO: FailureKind[] = ['http-status', 'grpc-status', 'exec-failed'];

function alternatives(fault: Fault): Cause[] {
  if (fault.opaque) return neverPassed(fault) ? ['slow-start', 'wrong-port', 'timeout'] : ['hang', 'timeout'];
  if (!neverPassed(fault)) return [];
  return fault.kind === 'exec-failed' ? ['exec-broken', 'slow-start'] : ['slow-start'];
}

export const appUnhealthy: CauseRule = ({ faults }) => {
  const stopped = (fault: Fault): boolean =>
    (fault.kind === 'refused' || fault.kind === 'reset') && !neverPassed(fault);
  const fault = faults.find((candidate) => APP_SAYS_NO.includes(candidate.kind) || stopped(candidate));
  if (!fault) return null;
  const advice = 'The probe is doing its job: read the log, and check what the app depends on.';
  if (stopped(fault)) {
    const summary = `The app passed its ${fault.probe} probe, and then stopped taking connections.`;
    return {
      cause: 'app-unhealthy',
      confidence: 'possible',
      alternatives: ['crash', 'hang', 'network'],
      summary,
      advice,
    };
  }
  return {
    cause: 'app-unhealthy',
    confidence: fault.opaque || fault.kind === 'exec-failed' ? 'possible' : 'likely',
    alternatives: alternatives(fault),
    summary: fault.opaque
      ? `The ${fault.probe} probe fails behind Istio, which hides how.`
      : `The app answers its ${fault.probe} probe, and the answer is no: ${howItFails(fault)}.`,
    advice: fault.opaque ? "Test the probe, which goes to the app's own port, or read the log of istio-proxy." : advice,
  };
};
