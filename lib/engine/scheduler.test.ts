import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Scheduler } from './scheduler';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function start(jobs) {
  const errors = [];
  const scheduler = new Scheduler((message) => errors.push(message));
  scheduler.start(jobs);
  return { scheduler, errors };
}

it('runs each job at its own pace, in the order given, until it is stopped', async () => {
  const runs = [];
  const { scheduler } = start([
    { everyMs: 200, run: () => runs.push('slow') },
    { everyMs: 100, run: () => runs.push('fast') },
    { everyMs: 100, when: () => false, run: () => runs.push('skipped') },
  ]);
  await vi.advanceTimersByTimeAsync(400);
  scheduler.stop();
  await vi.advanceTimersByTimeAsync(400);
  expect(runs).toEqual(['fast', 'slow', 'fast', 'fast', 'slow', 'fast']);
});

it('does not start a job that is still running, and holds up no other for it', async () => {
  const [stuck, other] = [vi.fn(() => new Promise(() => {})), vi.fn()];
  start([stuck, other].map((run) => ({ everyMs: 100, run })));
  await vi.advanceTimersByTimeAsync(500);
  expect([stuck.mock.calls.length, other.mock.calls.length]).toEqual([1, 5]);
});

it('reports a failure once, and again only if it comes back', async () => {
  const results = ['broke', 'broke', null, 'broke'];
  const run = async () => {
    const failure = results.shift();
    if (failure) throw new Error(failure);
  };
  const { errors } = start([{ everyMs: 100, run }]);
  await vi.advanceTimersByTimeAsync(500);
  expect(errors).toEqual(['broke', 'broke']);
});
