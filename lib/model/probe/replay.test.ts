import { describe, expect, it } from 'vitest';
import { HTTP_PROBE } from '@/fixtures/manifests';
import { DAY, NOW } from '@/fixtures/scenes';
import { NO_EVIDENCE, span } from '@/fixtures/tuning';
import { newLoopOf, replay } from './replay';

const probes = (timing = {}, more = {}) => ({
  startup: null,
  liveness: { ...HTTP_PROBE, ...timing },
  readiness: null,
  ...more,
});
const NOW_SET = probes({ timeoutSeconds: 10, failureThreshold: 6 });
const replayed = (evidence, after) => replay({ ...NO_EVIDENCE, watchedSeconds: DAY, ...evidence }, NOW_SET, after);
/** One response every 10 s. */
const series = (seconds) =>
  seconds.map((each, index) => span([[each, 1]], { from: NOW + index * 10_000, to: NOW + (index + 1) * 10_000 }));
const quick = (count) => Array(count).fill(0.01);

describe('a replay', () => {
  it('finds a loop in a timeout below what responses take', () => {
    expect(replayed({ latency: [span([[2.8, 360]])] }, probes({ timeoutSeconds: 2 })).loop).toBe(
      '360 of 360 measured responses took longer than the liveness timeout of 2 s (the slowest took 2.8 s), so the container would keep restarting.',
    );
    expect(replayed({ latency: [span([[2.8, 360]])] }, probes({ timeoutSeconds: 3 })).loop).toBeNull();
  });

  it('tells a burst of slow responses from as many that came apart', () => {
    const burst = series([...quick(30), ...Array(6).fill(2), ...quick(30)]);
    const apart = series(Array.from({ length: 66 }, (_, index) => (index % 11 === 5 ? 2 : 0.01)));
    expect(replayed({ latency: burst }, probes()).loop).toContain('keep restarting');
    expect(replayed({ latency: apart }, probes()).loop).toBeNull();
    expect(replayed({ latency: apart }, probes({ failureThreshold: 1 })).loop).toContain('keep restarting');
  });

  it('finds a loop in a limit below what starts take, unless a startup probe covers them', () => {
    const starts = [{ at: NOW, atLeast: 38, atMost: 41, mode: 'refusal' }];
    expect(replayed({ starts }, probes()).loop).toContain('killed while it starts');
    expect(replayed({ starts }, probes({}, { startup: { ...HTTP_PROBE, failureThreshold: 30 } })).loop).toBeNull();
    expect(replayed({ starts: [{ at: NOW, atLeast: 0, atMost: 41, mode: 'refusal' }] }, probes()).loop).toBeNull();
  });

  it('does not call a shorter timeout safe when no response was timed', () => {
    expect(replayed({}, probes()).summary).toMatch(/^Too few responses were timed/);
    expect(replayed({ latency: [span([[0.1, 360]])] }, probes()).summary).toMatch(/^No kill was seen/);
  });

  it('finds a loop in stalls that would surely be kills every day', () => {
    const stalls = Array(3).fill({ at: NOW, atLeast: 40, atMost: 55, mode: 'hang', passesWithTimeout: null });
    expect(replayed({ stalls }, probes()).loop).toContain('3 stalls in 24 h');
    expect(replayed({ stalls, watchedSeconds: 14 * DAY }, probes())).toMatchObject({
      loop: null,
      kills: { atLeast: 3 },
    });
  });

  it('tells a new loop from one that another probe has already', () => {
    const evidence = { ...NO_EVIDENCE, latency: [span([[2.8, 360]])] };
    const withTimeout = (timeoutSeconds) => probes({ timeoutSeconds }, { readiness: HTTP_PROBE });
    expect(newLoopOf(evidence, withTimeout(5), withTimeout(2))).toContain('keep restarting');
    expect(newLoopOf(evidence, withTimeout(5), withTimeout(4))).toBeNull();
  });

  it('says nothing of another call, or with no evidence', () => {
    const other = { ...probes(), liveness: { httpGet: { path: '/livez', port: 8080 } } };
    expect(replayed({ latency: [span([[2.8, 360]])] }, other)).toBeNull();
    expect(replay(NO_EVIDENCE, NOW_SET, probes())).toBeNull();
  });
});
