import { describe, expect, it } from 'vitest';
import { HTTP_PROBE } from '@/fixtures/manifests';
import { describeHangShift, timelineOf } from './what-if';

const probes = (liveness, startup = null) => ({
  liveness: liveness && { ...HTTP_PROBE, initialDelaySeconds: 5, periodSeconds: 3, ...liveness },
  startup: startup && { ...HTTP_PROBE, ...startup },
  readiness: null,
});

describe('timelineOf', () => {
  it.each([
    ['refusal', {}, '5-5 8-8 11-11', 11, 14],
    ['hang', {}, '5-6 8-9 11-12', 12, 15],
    ['hang', { timeoutSeconds: 5 }, '5-10 10-15 15-20', 20, 23],
  ])('draws a %s with %j', (mode, timing, drawn, earliest, latest) => {
    const { attempts, window } = timelineOf('liveness', probes(timing), mode, 40);
    expect(attempts.map((attempt) => attempt.join('-')).join(' ')).toBe(drawn);
    expect(window).toEqual({ earliest, latest });
  });

  it('holds liveness back until the startup probe has passed', () => {
    expect(timelineOf('liveness', probes({}, {}), 'refusal', 40).window).toEqual({ earliest: 46, latest: 49 });
  });

  it('lets liveness end a start where there is no startup probe', () => {
    expect(timelineOf('startup', probes({}), 'refusal', null).probe).toBe('liveness');
  });

  it('draws only the first of very many attempts, and the true kill', () => {
    const { attempts, window } = timelineOf('liveness', probes({ failureThreshold: 1_000_001 }), 'refusal', null);
    expect([attempts.length, window.earliest]).toEqual([120, 3_000_005]);
  });

  it.each([null, { periodSeconds: '${var.period}' }])('draws nothing for %j', (timing) => {
    expect(timelineOf('liveness', probes(timing), 'hang', null)).toBeNull();
  });
});

describe('describeHangShift', () => {
  it.each([
    [{}, { timeoutSeconds: 5 }, '15 to 18 s: 8 s later than now'],
    [{ timeoutSeconds: 5 }, {}, '7 to 10 s: 8 s sooner than now'],
    [{}, { initialDelaySeconds: 60 }, '7 to 10 s, the same as now'],
    [null, {}, 'Without this change, it is not detected'],
    [{}, null, 'No liveness probe would detect'],
  ])('from %j to %j', (before, after, sentence) => {
    expect(describeHangShift('liveness', probes(before), probes(after))).toContain(sentence);
  });
});
