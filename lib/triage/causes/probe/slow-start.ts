import { formatSeconds } from '../../../model/text/format';
import { startBudget } from '../../../model/probe/timing';
import type { Fact, Facts } from '../../facts/fact';
import { found, lineThat, passOf, sharedTrouble } from '../../facts/queries';
import { alignStartup, allowSlowStart } from '../../remedies/start-budget';
import type { ResponseKind } from '../../symptoms/probe-response';
import { neverPassed, type Failure } from '../../symptoms/failure';
import type { CauseMatcher } from '../cause';

/** What an app may return until it is up. Some servers say 404 until the app inside them is deployed. */
const WHILE_STARTING: ResponseKind[] = [
  'refused',
  'loading',
  'unavailable',
  'timeout',
  'hidden',
  'negative',
  'closed',
  'no-such-path',
];
/** Few servers start reliably in less time than this. */
const SHORT_BUDGET_SECONDS = 5;

/** Evidence that the app would start if it had more time. */
function signsOfStarting(facts: Facts, failure: Failure): Fact[] {
  const { response, port, timing, oftenRefused, trouble } = failure;
  const loading = lineThat(facts, 'loading');
  if (trouble !== 'restarting' || (response.kind === 'timeout' && !oftenRefused)) return found(loading);
  const passedBefore = facts.find('pass', ({ where }) => where === 'earlier');
  const pass = passOf(facts, failure);
  const closed = response.kind === 'refused' || response.kind === 'timeout';
  return found(
    loading,
    facts.find('start', ({ seconds }) => seconds > startBudget(timing)),
    pass !== passedBefore && pass,
    closed &&
      facts.find('listeners', (all) =>
        all.some((each) => each.port === port && each.on !== 'loopback' && each.on !== 'localhost'),
      ),
  );
}

/** Whether the response says that the app is starting, or the probe allows too little time for any app. */
function suggestsStarting(facts: Facts, { response, trouble, timing, oftenRefused }: Failure): boolean {
  if (response.kind === 'loading') return true;
  if (trouble !== 'restarting') return false;
  // An app that once started in time, and returns 503 now, is more likely waiting for something.
  if (response.kind === 'unavailable') return !facts.find('pass', ({ where }) => where === 'earlier');
  return oftenRefused && startBudget(timing) < SHORT_BUDGET_SECONDS;
}

export const slowStart: CauseMatcher = {
  id: 'slow-start',
  blames: 'probe',
  curedBy: ['start-budget', 'handler'],
  explains: ['app-unhealthy'],
  match(facts) {
    const failure = facts.find(
      'failure',
      (each) => each.response.kind === 'loading' || (WHILE_STARTING.includes(each.response.kind) && neverPassed(each)),
    );
    if (!failure) return null;
    const { trouble, probe, response, timing, replica } = failure.data;
    const signs = signsOfStarting(facts, failure.data);
    const support = signs.length > 0 || suggestsStarting(facts, failure.data) ? 'sign' : 'fit';
    const notListening = response.kind === 'refused' && facts.find('listeners', (all) => all.length === 0);
    const common = {
      support,
      for: found(failure, signs, notListening),
      // A startup probe is there to fail until the app is up.
      usual: probe === 'startup' && response.kind === 'negative' && !response.status,
      against: sharedTrouble(facts),
    } as const;
    if (trouble !== 'restarting' || !neverPassed(failure.data)) {
      if (support === 'fit' && response.kind !== 'refused' && response.kind !== 'hidden') return null;
      const summary = response.kind === 'refused' ? 'The app is not listening yet' : 'The app is still loading';
      const effect = trouble === 'restarting' ? `the ${probe} probe kills it as a result` : 'no probe is killing it';
      return {
        ...common,
        summary: `${summary}, and ${effect}.`,
        advice: 'More startup time will not help. Read the log to see what the app is doing.',
      };
    }
    // A larger startup budget is no help once the startup probe has passed.
    const helps = probe === 'startup' || !replica.spec.probes.startup;
    const { container } = facts.observation;
    const measured = facts.find('start')?.data.seconds ?? null;
    const state =
      { loading: 'is still loading', unavailable: 'still reports that it is not ready' }[response.kind as string] ??
      'is still not up';
    return {
      ...common,
      summary: `The ${probe} probe gives the app ${formatSeconds(startBudget(timing))} to start, but the app ${state} after that time.`,
      experiment: helps
        ? 'Read the log first. A slow start and a stuck start look the same until the app gets more time.'
        : undefined,
      advice: helps ? undefined : 'Make the startup probe call the same endpoint as the liveness probe.',
      mayLack: helps ? 'cpu' : undefined,
      remedy: replica.outdated
        ? null
        : helps
          ? allowSlowStart(container, measured)
          : alignStartup(container.spec.probes, measured),
    };
  },
};
