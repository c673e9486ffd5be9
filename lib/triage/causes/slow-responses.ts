import { passes, type TestSample } from '../../model/probe/probe-test';
import { MAX_STALL_SECONDS } from '../../model/probe/sizing';
import { detectionWindow } from '../../model/probe/timing';
import type { Fact, Facts } from '../facts/fact';
import { found, lineThat, passingSamples, testOf } from '../facts/queries';
import { SIGKILL_EXIT } from '../symptoms/ending';
import { secondsBetween } from '../symptoms/events';
import type { Failure } from '../symptoms/failure';

// A slow app, a stalled one and a hung one give the same message. This is what tells them apart.

export function slowestResponse(facts: Facts, failure: Failure): number {
  return Math.max(0, ...passingSamples(facts, failure).map(({ seconds }) => seconds));
}

export function silentTest(facts: Facts, failure: Failure): Fact<'test'> | undefined {
  const test = testOf(facts, failure);
  return test?.data.samples.some(({ result }) => result === 'silent') ? test : undefined;
}

/** A command or gRPC call that fails every time even when it is given time to finish, so that no timeout would help. */
export function lateFailure(facts: Facts, failure: Failure): Fact<'test'> | undefined {
  const test = testOf(facts, failure);
  const failsLate = (sample: TestSample): boolean =>
    ['exited', 'grpc-status'].includes(sample.result) &&
    !passes(sample) &&
    sample.seconds > failure.timing.timeoutSeconds;
  return test?.data.state === 'done' && test.data.samples.every(failsLate) ? test : undefined;
}

/** Behind Istio a timeout reads as a 500, and only a test tells it from the app's own. */
export function timingOut(facts: Facts): Fact<'failure'> | undefined {
  return facts.find('failure', (failure) => {
    if (failure.response.kind !== 'hidden') return failure.response.kind === 'timeout';
    return silentTest(facts, failure) ?? slowestResponse(facts, failure) > failure.timing.timeoutSeconds;
  });
}

/** Signs that an app which stopped responding was only stalled: it says so, shut down cleanly, or is short of CPU. */
export function signsOfStall(facts: Facts): Fact[] {
  const clean = facts.find('ending', ({ by, termination }) => by === 'liveness' && termination.exitCode === 0);
  return found(lineThat(facts, 'busy'), clean, facts.find('scarce-cpu'));
}

/** Whether it failed to respond for so long, or ignored SIGTERM, so that it would not have recovered. */
export function stayedUnresponsive(facts: Facts, { timing, trouble, replica: { pod } }: Failure): boolean {
  if (trouble !== 'restarting') return secondsBetween(pod.readyChangedAt ?? 0, facts.now) >= MAX_STALL_SECONDS;
  const ignoredSigterm = facts.find('ending', ({ termination }) => termination.exitCode === SIGKILL_EXIT);
  return (
    timing.failureThreshold > 1 &&
    (ignoredSigterm !== undefined || detectionWindow(timing, 'hang').earliest >= MAX_STALL_SECONDS)
  );
}
