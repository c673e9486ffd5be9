import { messageOf } from '../model/api/errors';
import { maskText } from '../model/masking/masking';
import type { ProbeTest, TestRoute, TestSample } from '../model/probe/probe-test';
import { attempterFor, type AttemptOptions } from './attempts';
import { UnreachablePort } from './port-check';
import { takeSamples, type Sampling } from './sampling';
import { describeRoute, type Routes } from './test-routes';

export interface TestRun extends AttemptOptions, Pick<Sampling, 'now' | 'currentReplica'> {
  routes: Routes;
  update(fields: Partial<ProbeTest>): void;
}

const MAY_STILL_RUN = 'The command did not end in time, and may still be running in the container.';

async function sampleBy(route: TestRoute, run: TestRun, lead = ''): Promise<TestSample[]> {
  const { plan, update } = run;
  const note = [lead, describeRoute(plan, route)].filter(Boolean).join(' ') || null;
  const samples = await takeSamples({
    ...run,
    attempt: attempterFor(route, run),
    report: (taken, waitingFor) =>
      update({ ...taken, route, state: waitingFor ? 'waiting' : 'running', note: waitingFor ?? note }),
  });
  const outlasted = route === 'exec' && samples.some(({ result }) => result === 'silent');
  update({ note: outlasted ? MAY_STILL_RUN : note });
  return samples;
}

/** Where the pod's IP address gives no connection, its loopback shows whether the app is there at all. */
async function sampleByRoutes(run: TestRun): Promise<void> {
  const [first, second] = run.routes;
  const samples = await sampleBy(first, run).catch((error: unknown) => {
    if (second && error instanceof UnreachablePort) return null;
    throw error;
  });
  if (!second || samples?.some(({ result, redirect }) => result !== 'refused' || redirect)) return;
  const why = samples ? "The pod's IP address refused the connection" : 'The API server could not connect to the pod';
  await sampleBy(second, run, `${why}, so the test used port-forwarding.`);
}

/** Takes a test to its end, and never rejects. */
export async function runTest(run: TestRun): Promise<void> {
  const { plan, signal, update } = run;
  try {
    await sampleByRoutes(run);
    update({ state: 'done' });
  } catch (error) {
    const note = signal.aborted ? 'A newer test replaced it.' : maskText(messageOf(error), plan.replica.pod.secrets);
    update({ state: 'failed', note });
  }
}
