import { formatSeconds } from '../../../model/text/format';
import type { Fact, Facts } from '../../facts/fact';
import { failing, found, passingSamples, sharedTrouble, testOf } from '../../facts/queries';
import { neverPassed } from '../../symptoms/failure';
import type { CauseMatcher } from '../cause';
import { signsOfStall, silentTest, slowestResponse, stayedUnresponsive, timingOut } from '../slow-responses';

const ADVICE = 'A longer timeout would only hide the hang. Look for a deadlock or an exhausted pool.';

/** A hung gRPC server never finishes the handshake, and that reads as a refusal. Istio hides how any probe fails. */
function hiddenTimeout(facts: Facts): Fact<'failure'> | undefined {
  const failure = failing(facts, 'refused', 'hidden');
  const mayBeTimeout = failure?.data.response.kind === 'hidden' || failure?.data.settings.grpc;
  return failure && mayBeTimeout && !neverPassed(failure.data) ? failure : undefined;
}

export const hang: CauseMatcher = {
  id: 'hang',
  blames: 'app',
  match(facts) {
    const timedOut = timingOut(facts);
    const failure = timedOut ?? hiddenTimeout(facts);
    if (!failure) return null;
    const { course, probe, timing, settings, trouble } = failure.data;
    // Neither a late response nor a stall that ends by itself is a hang.
    if (slowestResponse(facts, failure.data) > timing.timeoutSeconds) return null;
    const silent = silentTest(facts, failure.data);
    if (course.pattern === 'now-and-then' && !silent) return null;

    const answers = !silent && neverPassed(failure.data) && passingSamples(facts, failure.data).length > 0;
    const test = settings.tcpSocket ? 'Run the check by hand while it fails' : 'Test the probe while it fails';
    const common = {
      for: found(failure, silent),
      against: found(sharedTrouble(facts), answers && testOf(facts, failure.data)),
      advice: ADVICE,
      experiment: silent ? undefined : `${test}. If the app responds late, it is slow, not hung.`,
    };
    if (course.pattern === 'after-passing') {
      const alive = signsOfStall(facts).length > 0;
      return {
        ...common,
        support: silent ? 'proof' : timedOut && !alive && stayedUnresponsive(facts, failure.data) ? 'sign' : 'fit',
        // A wait for more failures costs an unready pod nothing, and a rollout would.
        usual: trouble === 'unready',
        summary: `The app passed its ${probe} probe for about ${formatSeconds(course.seconds)}, then stopped responding.`,
      };
    }
    if (!silent) return { ...common, support: 'fit', summary: `The ${probe} probe gets no response.` };
    const waited = Math.round(Math.max(...silent.data.samples.map(({ seconds }) => seconds)));
    const support = course.pattern === 'now-and-then' ? 'fit' : 'sign';
    return { ...common, support, summary: `The app does not respond, even after ${formatSeconds(waited)}.` };
  },
};
