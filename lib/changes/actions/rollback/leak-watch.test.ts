import { expect, it } from 'vitest';
import { containerOf, looping, NOW, TIMEOUT } from '@/fixtures/scenes';
import { assess } from '../../../triage/assess';
import { leakWatchSeconds } from './leak-watch';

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
