import { messageOf } from '../model/api/errors';
import { maskText } from '../model/masking/masking';
import type { ProbeTest } from '../model/probe/probe-test';
import type { TestRoute } from '../model/probe/test-route';
import { attempterFor, type AttemptOptions } from './attempts';
import { takeSamples, type Sampling } from './sampling';
import { describeRoute, type Routes } from './test-routes';

/** The kubelet's longest back-off, plus a margin. */
const MAX_TEST_MS = 7 * 60_000;
const MAY_STILL_RUN = 'The command did not end in time, and may still be running in the container.';

export interface TestRun extends AttemptOptions, Pick<Sampling, 'pace' | 'now' | 'currentReplica'> {
  routes: Routes;
  update(fields: Partial<ProbeTest>): void;
}

type Outcome = Pick<ProbeTest, 'route' | 'state' | 'note' | 'samples'>;

async function sampleBy(route: TestRoute, run: TestRun, giveUpAt: number, lead?: string): Promise<Outcome> {
  const { plan, signal, update } = run;
  const note = [lead, describeRoute(plan, route)].filter(Boolean).join(' ') || null;
  let samples: ProbeTest['samples'] = [];
  const report: Sampling['report'] = (taken, waitingFor) => {
    ({ samples } = taken);
    update({ ...taken, route, state: waitingFor ? 'waiting' : 'running', note: waitingFor ?? note });
  };
  try {
    await takeSamples({ ...run, giveUpAt, attempt: attempterFor(route, run), report });
    const outlasted = route === 'exec' && samples.some(({ result }) => result === 'silent');
    return { route, samples, state: 'done', note: outlasted ? MAY_STILL_RUN : note };
  } catch (error) {
    const why = maskText(messageOf(signal.aborted ? signal.reason : error), plan.replica.pod.secrets);
    return { route, samples, state: 'failed', note: why };
  }
}

function hasConnected({ samples }: Outcome): boolean {
  return samples.some(({ result, redirect }) => result !== 'refused' || redirect);
}

function describeSwitch({ route, samples }: Outcome, next: TestRoute): string {
  const place = route === 'proxy' ? 'IP address' : 'loopback';
  const why = samples.length > 0 ? `The pod's ${place} refused the connection` : `pods/${route} did not reach the pod`;
  return `${why}, so the test used pods/${next}.`;
}

/** Takes a test to its end, by the second route if the first gives no connection. It never rejects. */
export async function runTest(run: TestRun): Promise<void> {
  const [route, next] = run.routes;
  const giveUpAt = run.now() + MAX_TEST_MS;
  const first = await sampleBy(route, run, giveUpAt);
  if (!next || hasConnected(first) || run.signal.aborted) return run.update(first);
  const second = await sampleBy(next, run, giveUpAt, describeSwitch(first, next));
  run.update(hasConnected(second) || second.samples.length > first.samples.length ? second : first);
}
