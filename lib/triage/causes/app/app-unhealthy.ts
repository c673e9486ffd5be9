import { describeResponse } from '../../facts/describe';
import type { Fact, Facts } from '../../facts/fact';
import { failing, found, lineThat, passingSamples, sharedTrouble } from '../../facts/queries';
import { neverPassed } from '../../symptoms/failure';
import type { CauseMatcher, Hypothesis } from '../cause';
import { explanations, isAboutCall } from '../reasons';
import { lateFailure } from '../slow-responses';

const ADVICE = "The probe works correctly. Read the app's log and check its dependencies.";

/** The app logged a fatal error last, but did not exit. */
function brokenStart(facts: Facts, failure: Fact<'failure'>): Hypothesis | null {
  const fatal = explanations(facts).find(
    (each) => !isAboutCall(each) && each.line.origin === 'log' && !each.line.data.isStray,
  );
  if (!fatal) return null;
  const { line, reason, summary, advice } = fatal;
  const said = reason === 'panic' ? 'The app logs an unhandled error.' : summary;
  const listens = facts.find('listeners', (all) => all.length > 0);
  const support = line.data.isLast && !listens ? 'sign' : 'fit';
  return {
    support,
    for: [failure, line],
    reason,
    summary: `${said} The container keeps running, but the app is not listening.`,
    advice,
  };
}

function reportsUnhealthy(facts: Facts, failure: Fact<'failure'>): Hypothesis {
  const { response, probe, course } = failure.data;
  const error = explanations(facts).find((each) => !isAboutCall(each));
  const line =
    lineThat(facts, 'unhealthy', 'overloaded') ?? error?.line ?? facts.find('line', (_, origin) => origin === 'event');
  // A command that fails with no output may have timed out, and one that never passed may be wrong.
  const doubtful = response.output && !response.status && (neverPassed(failure.data) ? !line?.data.means : !line);
  const when =
    course.pattern === 'now-and-then'
      ? ' intermittently'
      : course.pattern === 'after-passing'
        ? ', after passing at first'
        : '';
  const how =
    response.output && !response.status
      ? `The ${probe} probe's command failed`
      : `The ${probe} probe returned ${describeResponse(failure.data)}`;
  return {
    support: doubtful ? 'fit' : 'sign',
    for: found(failure, line),
    against: found(facts.find('simultaneous')),
    summary: `${how}${when}.`,
    experiment: response.output && 'Test the probe, and see what its command prints.',
    advice: ADVICE,
  };
}

export const appUnhealthy: CauseMatcher = {
  id: 'app-unhealthy',
  blames: 'app',
  match(facts) {
    const hidden = failing(facts, 'hidden');
    if (hidden && passingSamples(facts, hidden.data).length === 0) {
      const summary = `The ${hidden.data.probe} probe fails, and the Istio sidecar hides the reason.`;
      const experiment = "Test the probe (a test calls the app's own port), or read the log of istio-proxy.";
      return {
        support: 'fit',
        for: found(
          hidden,
          facts.find('listeners', (all) => all.length > 0),
        ),
        summary,
        experiment,
      };
    }
    // These are mistakes in a probe that never passed, but the app's fault if it has passed before.
    const passed = facts.find('pass', ({ where }) => where !== 'pod');
    const no =
      failing(facts, 'negative', 'unavailable') ?? (passed && failing(facts, 'login', 'no-such-path', 'bad-request'));
    if (no) return reportsUnhealthy(facts, no);

    const late = failing(facts, 'timeout');
    const tested = late && lateFailure(facts, late.data);
    if (tested) {
      const summary = `The ${late.data.probe} probe times out, and in a test with more time it fails as well.`;
      const advice = "A longer timeout will not help. Read the app's log and check its dependencies.";
      return { support: 'sign', for: [late, tested], summary, advice };
    }

    const closed = failing(facts, 'refused', 'closed');
    if (!closed) return null;
    if (neverPassed(closed.data)) return brokenStart(facts, closed);
    return {
      support: 'fit',
      for: found(closed, explanations(facts)[0]?.line),
      against: sharedTrouble(facts),
      summary: `The app passed its ${closed.data.probe} probe, and then stopped accepting connections.`,
      advice: ADVICE,
    };
  },
};
