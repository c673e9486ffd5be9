import { setTimeout } from 'node:timers/promises';
import { ProbedeckError } from '../model/api/errors';
import { ATTEMPTS_PER_CALL } from '../model/api/measurement';
import { MAX_SAMPLES, passes, type ProbeTest, type TestSample, type SampleResult } from '../model/probe/probe-test';
import { isActive } from '../model/kubernetes/records';
import type { Replica } from '../model/kubernetes/workload';
import type { Attempt } from './attempts';
import type { TestPlan } from './test-plan';

const MIN_SAMPLES = 3;
/** How long the cache may take to hear that a container has ended. */
const STATUS_LAG_MS = 2500;
/** A container that is starting or stopping gives these too. */
const TRANSIENT_RESULTS: SampleResult[] = ['refused', 'reset', 'unreachable', 'exited', 'cannot-run'];

export interface Pace {
  samples: number;
  /** Fewer samples will do once they have taken this long together. */
  enoughSeconds: number;
  gapMs: number;
}

export const QUICK_PACE: Pace = { samples: MAX_SAMPLES, enoughSeconds: 15, gapMs: 200 };
export const GENTLE_PACE: Pace = { samples: ATTEMPTS_PER_CALL, enoughSeconds: Infinity, gapMs: 1000 };

export interface Sampling {
  plan: TestPlan;
  pace: Pace;
  attempt(): Promise<Attempt>;
  signal: AbortSignal;
  now(): number;
  giveUpAt: number;
  /** The planned replica as it is now. */
  currentReplica(): Replica | undefined;
  /** `waitingFor` is null while requests are in progress. */
  report(taken: Pick<ProbeTest, 'samples' | 'output'>, waitingFor: string | null): void;
}

function isEnough(samples: TestSample[], pace: Pace): boolean {
  const spent = samples.reduce((total, { seconds }) => total + seconds, 0);
  if (samples.length >= pace.samples || samples.some(({ result }) => result === 'silent')) return true;
  return samples.length >= MIN_SAMPLES && (spent >= pace.enoughSeconds || !samples.some(passes));
}

/** When the running instance began, or null between two instances. */
function instanceOf({ currentReplica, plan }: Sampling): number | null {
  const replica = currentReplica();
  if (replica && isActive(replica.pod)) return replica.status?.startedAt ?? null;
  throw new ProbedeckError('not-found', `${plan.replica.pod.ref.name} is gone. Run the test again to use another pod.`);
}

/** Null for a request that only met the container starting or stopping. */
async function allowForRestart(sampling: Sampling, instance: number, sample: TestSample): Promise<TestSample | null> {
  if (passes(sample) || !TRANSIENT_RESULTS.includes(sample.result)) return sample;
  const { plan, signal } = sampling;
  const early = sample.ageSeconds < plan.initialDelaySeconds;
  await setTimeout(early ? STATUS_LAG_MS / 5 : STATUS_LAG_MS, undefined, { signal });
  if (instanceOf(sampling) === instance) return early ? null : sample;
  const cutOff = sample.result === 'reset' || sample.result === 'exited';
  return cutOff && sample.seconds > STATUS_LAG_MS / 1000
    ? { ...sample, result: 'interrupted', exitCode: undefined }
    : null;
}

/** Null if an attempt may be made now. A command's few runs are not spent on an app that is starting. */
function reasonToWait({ plan, now }: Sampling, instance: number | null): string | null {
  if (instance === null) return 'Waiting for the container to restart.';
  const early = plan.endpoint.scheme === 'exec' && now() - instance < plan.initialDelaySeconds * 1000;
  return early ? "Waiting for the probe's initial delay to pass." : null;
}

/** Makes attempts one after another until there are enough samples, and waits during back-offs. */
export async function takeSamples(sampling: Sampling): Promise<void> {
  const { plan, pace, signal, now, giveUpAt, report } = sampling;
  let samples: TestSample[] = [];
  let output: string | undefined;
  // The user agreed to a number of runs, so those that gave no sample count too.
  let attemptsLeft = plan.endpoint.scheme === 'exec' ? pace.samples : Infinity;
  while (!isEnough(samples, pace)) {
    const instance = instanceOf(sampling);
    const waitingFor = reasonToWait(sampling, instance);
    const isOver = attemptsLeft === 0 || now() > giveUpAt;
    if (samples.length >= MIN_SAMPLES && (waitingFor || isOver)) return;
    if (isOver) throw new ProbedeckError('cannot-test', 'The container did not run for long enough to be tested.');
    report({ samples, output }, waitingFor);
    if (instance !== null && !waitingFor) {
      attemptsLeft--;
      const ageSeconds = Math.max(0, Math.round((now() - instance) / 1000));
      const attempt = await sampling.attempt();
      const sample = await allowForRestart(sampling, instance, { ...attempt.sample, ageSeconds });
      if (sample) {
        await attempt.verify?.(sample);
        if (!passes(sample) || samples.every(passes)) output = attempt.output;
        report({ samples: (samples = [...samples, sample]), output }, null);
      }
    }
    await setTimeout(pace.gapMs, undefined, { signal });
  }
}
