import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { HTTP_PROBE } from '@/fixtures/manifests';
import { span } from '@/fixtures/tuning';
import { DEFAULT_TIMING } from '../model/probe/probe';
import { replay } from '../model/probe/replay';
import { evidenceOf } from './evidence-of';

const STARTED = 1_000_000;
const at = (seconds) => STARTED + Math.floor(seconds) * 1000;
const setup = (timing = {}, call = 'healthz') => ({ ...DEFAULT_TIMING, ...timing, call });
const probesOf = (timing = {}) => ({ startup: null, liveness: { ...HTTP_PROBE, ...timing }, readiness: null });
const podWith = (probes = {}, more = {}) => ({
  image: 'web:1',
  since: STARTED,
  probes: { startup: null, liveness: setup(), readiness: null, ...probes },
  failures: [],
  starts: [],
  terminations: [],
  ...more,
});
/** One event, whose count is seen to grow at each of these times. */
const failing = (seconds, kind = 'timeout', probe = 'liveness') =>
  seconds.map((time, index) => ({
    probe,
    kind,
    added: 1,
    total: index + 1,
    since: at(seconds[index - 1] ?? time),
    at: at(time),
    startedAt: STARTED,
  }));
const killed = (seconds, by = 'liveness') => ({ at: at(seconds), lifetime: seconds, by });
const evidenceFrom = (pod, { disturbances = [], latency = [], present = pod } = {}) =>
  evidenceOf({
    now: at(10_000),
    probes: probesOf(),
    present,
    history: { pods: [pod], wholeSince: 0, disturbances },
    latency,
    secondsWatchedSince: () => 3600,
  });

describe('a start', () => {
  const ready = (seconds) => ({ starts: [{ at: STARTED, seconds }] });

  it('is timed to within a period by a readiness probe that makes the same call', () => {
    const pod = podWith({ readiness: setup({ periodSeconds: 2 }) }, ready(17));
    expect(evidenceFrom(pod).starts).toMatchObject([{ at: STARTED, atLeast: 14, atMost: 17 }]);
  });

  it.each([
    ['an initial delay hides it', setup({ initialDelaySeconds: 15, periodSeconds: 2 })],
    ['readiness asks something else', setup({ periodSeconds: 2 }, 'ready')],
  ])('is only an upper bound where %s', (_, readiness) => {
    expect(evidenceFrom(podWith({ readiness }, ready(17))).starts).toMatchObject([{ atLeast: 0, atMost: 17 }]);
  });

  it('is timed by the refusals of a liveness probe alone, which are then no stall', () => {
    const { starts, stalls } = evidenceFrom(podWith({}, { failures: failing([6, 16], 'refused') }));
    expect([starts, stalls]).toMatchObject([[{ at: STARTED, atLeast: 16, atMost: 27 }], []]);
  });

  it('is timed too where the app accepts connections long before it responds', () => {
    const liveness = setup({ timeoutSeconds: 30, failureThreshold: 10 });
    const pod = podWith({ liveness }, { failures: failing([35, 65, 95, 125, 155]) });
    expect(evidenceFrom(pod)).toMatchObject({ starts: [{ atLeast: 125, atMost: 186, mode: 'hang' }], stalls: [] });
  });

  it('that was killed is a lower bound', () => {
    const pod = podWith({}, { failures: failing([6, 16, 26], 'refused'), terminations: [killed(27)] });
    expect(evidenceFrom(pod)).toMatchObject({ starts: [{ atLeast: 20, atMost: null }], stalls: [] });
  });
});

describe('a stall', () => {
  const pod = podWith({}, { failures: failing([501, 511, 901]) });

  it('is a run of failures with no pass between them', () => {
    expect(evidenceFrom(pod).stalls).toMatchObject([
      { atLeast: 11, atMost: 31 },
      { atLeast: 1, atMost: 21 },
    ]);
  });

  it('is not made up from failures that the kubelet held back and reported at once', () => {
    const failures = [{ ...failing([900])[0], added: 40, total: 65, since: at(100) }];
    const latency = [span([], { from: at(0), to: at(1000), failed: 50 })];
    expect(evidenceFrom(podWith({}, { failures }), { latency })).toMatchObject({
      stalls: [{ atLeast: 1 }],
      looseFailures: [{ count: 40 }, { count: 10 }],
    });
  });

  it('says nothing during an incident', () => {
    const disturbances = [{ since: at(505), at: at(600) }];
    expect(evidenceFrom(pod, { disturbances }).stalls).toMatchObject([{ at: at(901) }]);
  });

  it.each([
    ['image', { ...pod, image: 'web:2' }],
    ['handler', podWith({ liveness: setup({}, 'livez') })],
  ])('says nothing of another %s', (_, present) => {
    expect(evidenceFrom(pod, { present })).toMatchObject({ stalls: [], timeouts: [], watchedSeconds: 0 });
  });

  it('did not end by itself if the app crashed', () => {
    const crashed = podWith({}, { failures: failing([501, 511]), terminations: [killed(515, 'oom')] });
    expect(evidenceFrom(crashed).stalls).toEqual([]);
  });

  it('is put down to slow responses that were measured, so that a longer timeout would have avoided its kill', () => {
    const slow = podWith({}, { failures: failing([501, 511, 521]), terminations: [killed(522)] });
    const evidence = evidenceFrom(slow, { latency: [span([[1.4, 20]], { origin: 'test' })] });
    expect(replay(evidence, probesOf(), probesOf({ timeoutSeconds: 3 })).summary).toBe(
      '1 kill in 1 h would have been 0. A real hang is caught 2 s later.',
    );
  });
});

describe('against a kubelet', () => {
  /** The times at which attempts time out, up to the kill, for an app that responds to nothing in a stall. */
  function attempt({ periodSeconds, timeoutSeconds, failureThreshold }, phase, length) {
    const failures = [];
    let begins = phase * periodSeconds;
    for (
      ;
      begins + timeoutSeconds < length && failures.length < failureThreshold;
      begins += Math.max(periodSeconds, timeoutSeconds)
    )
      failures.push(1000 + begins + timeoutSeconds);
    return failures;
  }
  const upTo = (max) => fc.integer({ min: 1, max });
  const anyTiming = fc.record({ periodSeconds: upTo(20), timeoutSeconds: upTo(10), failureThreshold: upTo(8) });
  const anyPhase = fc.double({ min: 0, max: 0.999, noNaN: true });

  it('a stall that ended lies within its bounds, and the replay within the kills of any other timing', () => {
    fc.assert(
      fc.property(anyTiming, anyTiming, anyPhase, anyPhase, upTo(90), (timing, other, phase, otherPhase, length) => {
        const failures = attempt(timing, phase, length);
        fc.pre(failures.length > 0 && failures.length < timing.failureThreshold);
        const evidence = evidenceFrom(podWith({ liveness: setup(timing) }, { failures: failing(failures) }));
        expect(evidence.stalls).toHaveLength(1);
        expect(evidence.stalls[0].atLeast).toBeLessThanOrEqual(length);
        expect(evidence.stalls[0].atMost).toBeGreaterThanOrEqual(length);

        const kills = Number(attempt(other, otherPhase, length).length === other.failureThreshold);
        const { atLeast, atMost } = replay(evidence, probesOf(timing), probesOf(other)).kills;
        expect([atLeast <= kills, kills <= atMost]).toEqual([true, true]);
      }),
      { seed: 16, numRuns: 500 },
    );
  });
});
