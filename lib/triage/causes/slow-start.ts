import { formatSeconds } from '../../model/text/format';
import { startBudget } from '../../model/probe/timing';
import type { Fact, Facts } from '../facts/fact';
import { found, lineThat, passOf, sharedTrouble } from '../facts/questions';
import { alignStartup, allowSlowStart } from '../remedies/start-budget';
import type { AnswerKind } from '../symptoms/answer';
import { neverPassed, type Failure } from '../symptoms/failure';
import type { Cause } from './cause';

/** What an app may answer until it is up. Some servers say 404 until the app inside them is deployed. */
const WHILE_STARTING: AnswerKind[] = [
  'refused',
  'loading',
  'unavailable',
  'timeout',
  'hidden',
  'negative',
  'closed',
  'no-such-path',
];
/** Hardly any server is sure to be up this soon. */
const SHORT_BUDGET_SECONDS = 5;

/** What shows that the app gets there, given time. */
function signsOfStarting(facts: Facts, failure: Failure): Fact[] {
  const { answer, port, timing, oftenRefused, trouble } = failure;
  const loading = lineThat(facts, 'loading');
  if (trouble !== 'restarting' || (answer.kind === 'timeout' && !oftenRefused)) return found(loading);
  const passedBefore = facts.find('pass', ({ where }) => where === 'earlier');
  const pass = passOf(facts, failure);
  const closed = answer.kind === 'refused' || answer.kind === 'timeout';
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

/** Whether the answer itself says that the app is on its way, or the probe gives it no chance. */
function speaksOfStarting(facts: Facts, { answer, trouble, timing, oftenRefused }: Failure): boolean {
  if (answer.kind === 'loading') return true;
  if (trouble !== 'restarting') return false;
  // An app that once started in time, and answers 503 now, is more likely waiting for something.
  if (answer.kind === 'unavailable') return !facts.find('pass', ({ where }) => where === 'earlier');
  return oftenRefused && startBudget(timing) < SHORT_BUDGET_SECONDS;
}

export const slowStart: Cause = {
  id: 'slow-start',
  blames: 'probe',
  curedBy: ['start-budget', 'handler'],
  explains: ['app-unhealthy'],
  match(facts) {
    const failure = facts.find(
      'failure',
      (each) => each.answer.kind === 'loading' || (WHILE_STARTING.includes(each.answer.kind) && neverPassed(each)),
    );
    if (!failure) return null;
    const { trouble, probe, answer, timing, replica } = failure.data;
    const signs = signsOfStarting(facts, failure.data);
    const support = signs.length > 0 || speaksOfStarting(facts, failure.data) ? 'sign' : 'fit';
    const notListening = answer.kind === 'refused' && facts.find('listeners', (all) => all.length === 0);
    const common = {
      support,
      for: found(failure, signs, notListening),
      // A startup probe is there to fail until the app is up.
      usual: probe === 'startup' && answer.kind === 'negative' && !answer.status,
      against: sharedTrouble(facts),
    } as const;
    if (trouble !== 'restarting' || !neverPassed(failure.data)) {
      if (support === 'fit' && answer.kind !== 'refused' && answer.kind !== 'hidden') return null;
      const summary = answer.kind === 'refused' ? 'It has not begun to listen' : 'It is still loading';
      const effect = trouble === 'restarting' ? `the ${probe} probe kills it for that` : 'no probe is cutting it short';
      return {
        ...common,
        summary: `${summary}, and ${effect}.`,
        advice: 'A longer start will not help: read its log for what it is doing.',
      };
    }
    // A larger startup budget is no help once the startup probe has passed.
    const helps = probe === 'startup' || !replica.spec.probes.startup;
    const { spec, control } = facts.observation.container;
    const measured = facts.find('start')?.data.seconds ?? null;
    const state =
      { loading: 'is still loading', unavailable: 'still answers that it is not ready' }[answer.kind as string] ??
      'is not up';
    return {
      ...common,
      summary: `The ${probe} probe gives it ${formatSeconds(startBudget(timing))} to start, and it ${state} by then.`,
      experiment: helps
        ? 'Read its log first: only more time can tell a slow start from one that is stuck.'
        : undefined,
      advice: helps
        ? undefined
        : 'Point the startup probe at what the liveness probe calls, so that it waits for the same thing.',
      remedy: replica.outdated
        ? null
        : helps
          ? allowSlowStart(spec.probes, measured, control.destination?.limits.startup)
          : alignStartup(spec.probes, measured),
    };
  },
};
