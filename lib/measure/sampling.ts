import { setTimeout } from 'node:timers/promises';
import { ProbedeckError } from '../model/api/errors';
import { passes, type TestSample, type SampleResult } from '../model/probe/probe-test';
import { isActive } from '../model/kubernetes/records';
import type { Replica } from '../model/kubernetes/workload';
import type { PodCaller } from '../sources/source';
import { PortCheck, unreachableError } from './port-check';
import { followRedirects } from './redirects';
import type { TestPlan } from './test-plan';

const MIN_SAMPLES = 3;
/** Enough to meet a spike that hits one request in three. */
const MAX_SAMPLES = 10;
const ENOUGH_SECONDS = 15;
const GAP_MS = 200;
/** How long the cache may take to hear that a container has ended. */
const STATUS_LAG_MS = 2500;
/** The kubelet's longest back-off, plus a margin. */
const MAX_TEST_MS = 7 * 60_000;
/** A container that is starting or stopping gives these too. */
const TRANSIENT_RESULTS: SampleResult[] = ['refused', 'reset', 'unreachable'];

export interface Sampling {
  plan: TestPlan;
  caller: PodCaller;
  signal: AbortSignal;
  now(): number;
  /** The planned replica as it is now. */
  currentReplica(): Replica | undefined;
  /** `waitingFor` is null while requests are in progress. */
  report(samples: TestSample[], waitingFor: string | null): void;
}

function isEnough(samples: TestSample[]): boolean {
  const spent = samples.reduce((total, { seconds }) => total + seconds, 0);
  if (samples.length >= MAX_SAMPLES || samples.some(({ result }) => result === 'silent')) return true;
  return samples.length >= MIN_SAMPLES && (spent >= ENOUGH_SECONDS || !samples.some(passes));
}

/** When the running instance began, or null between two instances. */
function instanceOf({ currentReplica, plan }: Sampling): number | null {
  const replica = currentReplica();
  if (replica && isActive(replica.pod)) return replica.status?.startedAt ?? null;
  throw new ProbedeckError('not-found', `${plan.replica.pod.ref.name} is gone. Run the test again to use another pod.`);
}

/** Null for a request that only met the container starting or stopping. */
async function allowForRestart(sampling: Sampling, instance: number, sample: TestSample): Promise<TestSample | null> {
  if (!TRANSIENT_RESULTS.includes(sample.result)) return sample;
  const { plan, signal } = sampling;
  const early = sample.ageSeconds < plan.initialDelaySeconds;
  await setTimeout(early ? STATUS_LAG_MS / 5 : STATUS_LAG_MS, undefined, { signal });
  if (instanceOf(sampling) === instance) return early ? null : sample;
  return sample.result === 'reset' && sample.seconds > STATUS_LAG_MS / 1000
    ? { ...sample, result: 'interrupted' }
    : null;
}

/** Throws where the request may never have got to the pod. */
async function takeSample(sampling: Sampling, instance: number, ports: PortCheck): Promise<TestSample | null> {
  const { plan, signal, now } = sampling;
  const ageSeconds = Math.max(0, Math.round((now() - instance) / 1000));
  const attempt = await followRedirects(plan, (call) => ports.call(call), signal);
  const sample = await allowForRestart(sampling, instance, { ...attempt.sample, ageSeconds });
  if (sample?.result === 'unreachable') throw unreachableError(attempt.lastCall);
  if (sample?.result === 'silent' || sample?.result === 'interrupted') await ports.confirm(attempt.lastCall);
  return sample;
}

/** Sends requests one after another until there are enough samples, and waits during back-offs. */
export async function takeSamples(sampling: Sampling): Promise<void> {
  const { signal, now, report } = sampling;
  const ports = new PortCheck(sampling.caller);
  let samples: TestSample[] = [];
  const giveUpAt = now() + MAX_TEST_MS;
  while (!isEnough(samples)) {
    const instance = instanceOf(sampling);
    if (samples.length >= MIN_SAMPLES && (instance === null || now() > giveUpAt)) return;
    if (now() > giveUpAt)
      throw new ProbedeckError('cannot-test', 'The container did not run for long enough to be tested.');
    report(samples, instance === null ? 'Waiting for the container to restart.' : null);
    const sample = instance === null ? null : await takeSample(sampling, instance, ports);
    if (sample) report((samples = [...samples, sample]), null);
    await setTimeout(GAP_MS, undefined, { signal });
  }
}
