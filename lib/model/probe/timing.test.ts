import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DEFAULT_TIMING } from './probe';
import { detectionWindow, failingAttempts, killWindow, recoveryWindow, thresholdForBudget } from './timing';

const anyTiming = fc.record({
  initialDelaySeconds: fc.nat(30),
  periodSeconds: fc.integer({ min: 1, max: 12 }),
  timeoutSeconds: fc.integer({ min: 1, max: 15 }),
  failureThreshold: fc.integer({ min: 1, max: 6 }),
  successThreshold: fc.constant(1),
});
const anyMode = fc.constantFrom('refusal', 'hang');

/** The kubelet's worker, second by second. Its ticker never stops, and holds one tick while an attempt runs. */
function simulate(timing, mode, firstTick) {
  const attempts = [];
  let tickWaits = false;
  let busyUntil = 0;
  for (let now = 0; attempts.length < timing.failureThreshold; now++) {
    if (now % timing.periodSeconds === firstTick) tickWaits = true;
    if (!tickWaits || now < busyUntil) continue;
    tickWaits = false;
    if (now < timing.initialDelaySeconds) continue;
    busyUntil = now + (mode === 'hang' ? timing.timeoutSeconds : 0);
    attempts.push([now, busyUntil]);
  }
  return attempts;
}

/** The window over every phase of the ticker. A tick can fall up to a second later than the last whole one. */
function simulatedWindow(timing, mode) {
  const kills = Array.from({ length: timing.periodSeconds }, (_, phase) => simulate(timing, mode, phase).at(-1)[1]);
  return { earliest: Math.min(...kills), latest: Math.max(...kills) + 1 };
}

describe('killWindow', () => {
  // The last column is the range of lifetimes on a real kubelet. Where an overloaded node delayed one exit, its
  // Killing event stands in for it.
  it.each([
    [5, 3, 1, 3, 'refusal', [11, 14], [11, 13]],
    [0, 10, 1, 3, 'refusal', [20, 30], [24, 30]],
    [5, 2, 5, 3, 'hang', [20, 22], [20, 21]],
    [5, 10, 3, 3, 'hang', [28, 38], [30, 36]],
    [7, 10, 1, 1, 'refusal', [7, 17], [7, 16.7]],
  ])(
    'holds the measured kills for delay %i, period %i, timeout %i, threshold %i and a %s',
    (initialDelaySeconds, periodSeconds, timeoutSeconds, failureThreshold, mode, predicted, [shortest, longest]) => {
      const timing = { ...DEFAULT_TIMING, initialDelaySeconds, periodSeconds, timeoutSeconds, failureThreshold };
      const { earliest, latest } = killWindow(timing, mode);
      expect([earliest, latest]).toEqual(predicted);
      expect(earliest).toBeLessThanOrEqual(shortest);
      expect(latest).toBeGreaterThanOrEqual(longest);
    },
  );

  it('is exactly what a simulated ticker gives', () => {
    fc.assert(
      fc.property(anyTiming, anyMode, (timing, mode) => {
        expect(killWindow(timing, mode)).toEqual(simulatedWindow(timing, mode));
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

describe('detectionWindow', () => {
  it.each([
    [1, { earliest: 7, latest: 10 }],
    [5, { earliest: 15, latest: 18 }],
  ])('with a timeout of %i s, takes no account of the initial delay', (timeoutSeconds, window) => {
    const timing = { ...DEFAULT_TIMING, initialDelaySeconds: 60, periodSeconds: 3, timeoutSeconds };
    expect(detectionWindow(timing, 'hang')).toEqual(window);
  });
});

describe('failingAttempts', () => {
  it('lists the first attempts of a simulated ticker', () => {
    fc.assert(
      fc.property(anyTiming, anyMode, fc.nat(8), (timing, mode, most) => {
        const attempts = simulate({ ...timing, initialDelaySeconds: 0 }, mode, 0);
        expect(failingAttempts(timing, mode, most)).toEqual(attempts.slice(0, most));
      }),
      { seed: 1 },
    );
  });
});

describe('recoveryWindow', () => {
  it('waits for enough passes in a row', () => {
    expect(recoveryWindow({ ...DEFAULT_TIMING, successThreshold: 3 })).toEqual({ earliest: 20, latest: 30 });
  });
});

describe('thresholdForBudget', () => {
  it('is the smallest threshold at which no kill comes inside the budget', () => {
    fc.assert(
      fc.property(anyTiming, fc.nat(120), (timing, seconds) => {
        const firstKill = (failureThreshold) => simulatedWindow({ ...timing, failureThreshold }, 'refusal').earliest;
        let smallest = 1;
        while (firstKill(smallest) < seconds) smallest++;
        expect(thresholdForBudget(timing, seconds)).toBe(smallest);
      }),
      { seed: 1 },
    );
  });
});
