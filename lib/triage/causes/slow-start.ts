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
/** Few servers start reliably in less time than this. */
const SHORT_BUDGET_SECONDS = 5;

/** Evidence that the app would start if it had more time. */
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

/** Whether the response says that the app is starting, or the probe allows too little time for any app. */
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
      const summary = answer.kind === 'refused' ? 'The app is not listening yet' : 'The app is still loading';
      const effect = trouble === 'restarting' ? `the ${probe} probe kills it as a result` : 'no probe is killing it';
      return {
        ...common,
        summary: `${summary}, and ${effect}.`,
        advice: 'More startup time will not help. Read the log to see what the app is doing.',
      };
    }
    // A larger startup budget is no help once the startup probe has passed.
    const helps = probe === 'startup' || !replica.spec.probes.startup;
    const { spec, control } = facts.observation.container;
    const measured = facts.find('start')?.data.seconds ?? null;
    const state =
      { loading: 'is still loading', unavailable: 'still reports that it is not ready' }[answer.kind as string] ??
      'is still not up';
    return {
      ...common,
      summary: `The ${probe} probe gives the app ${formatSeconds(startBudget(timing))} to start, but the app ${state} after that time.`,
      experiment: helps
        ? 'Read the log first. A slow start and a stuck start look the same until the app gets more time.'
        : undefined,
      advice: helps ? undefined : 'Make the startup probe call the same endpoint as the liveness probe.',
      remedy: replica.outdated
        ? null
        : helps
          ? allowSlowStart(spec.probes, measured, control.destination?.limits.startup)
          : alignStartup(spec.probes, measured),
    };
  },
};
