import fc from 'fast-check';
import { expect, it } from 'vitest';
import { containerOf, looping, NOW, TIMEOUT } from '@/fixtures/scenes';
import { assess } from '../../triage/assess';
import { leakSecondsUnder, leakWatchSeconds } from './leak-watch';

const app = { resources: { limits: { memory: '64Mi' } } };
const troubleOf = (pod) => assess(containerOf({ app, pods: [pod] }), { now: NOW });
const oom = troubleOf({
  ...looping(TIMEOUT),
  events: [],
  ended: { at: 2, lived: 99, exitCode: 137, reason: 'OOMKilled' },
});

it.each([
  ['twice the memory', oom, '128Mi', expect.closeTo(1100, -1)],
  ['the same memory', oom, '64Mi', 0],
  ['no limit', oom, null, null],
  ['twice the memory, with a known leak', { ...oom, weighedFacts: [{ kind: 'leak' }] }, '128Mi', null],
  ['twice the memory, after another failure', troubleOf(looping(TIMEOUT)), '128Mi', 0],
])('watches a rollback to %s for long enough to outlast a leak', (_, trouble, memoryLimit, seconds) => {
  expect(leakWatchSeconds(trouble, { memoryLimit })).toEqual(seconds);
});

it('outlasts every steady leak that starts below nine tenths of the old limit', () =>
  fc.assert(
    fc.property(
      fc.integer({ min: 0, max: 899 }),
      fc.integer({ min: 1, max: 500 }),
      fc.integer({ min: 1001, max: 16_000 }),
      (atStart, perSecond, limitBytes) => {
        const seconds = Math.floor((1000 - atStart) / perSecond);
        const period = leakSecondsUnder(limitBytes, { limitBytes: 1000, seconds, whileStarting: false });
        expect(period).toBeGreaterThan((limitBytes - atStart) / perSecond);
      },
    ),
    { seed: 15, numRuns: 500 },
  ));
