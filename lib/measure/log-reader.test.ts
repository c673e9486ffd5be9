import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { containerOf, crashing, NOW } from '@/fixtures/scenes';
import { observe } from '../triage/symptoms/observation';
import { LogReader } from './log-reader';

const troubled = (name, pod = crashing()) => observe(containerOf({ name, pods: [pod] }), { now: NOW });

function readerOf(logs) {
  const asked = [];
  const logTail = async ({ pod }, of) => (asked.push(`${pod.ref.name} ${of}`), { text: logs[of] ?? null });
  return { reader: new LogReader({ logTail }), asked };
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

describe('LogReader', () => {
  it('keeps to its budget, worst first, and asks for no log of a pod that never ran', async () => {
    const { reader, asked } = readerOf({ previous: 'panic: boom' });
    const unpulled = troubled('unpulled', { started: null, waiting: { reason: 'InvalidImageName' } });
    const all = [unpulled, ...['a', 'b', 'c'].map((name) => troubled(name))];
    expect([
      await reader.read(all, 2, () => {}),
      await reader.read(all, 2, () => {}),
      await reader.read(all, 2, () => {}),
    ]).toEqual([2, 1, 0]);
    expect(asked).toEqual(['a-0 previous', 'b-0 previous', 'c-0 previous']);
  });

  it('reads the next instance soon, since it may fail in another way', async () => {
    const logs = { previous: 'connect: connection refused' };
    const { reader } = readerOf(logs);
    const [first, next] = [crashing(), { ...crashing(), ended: { at: 2, lived: 1, exitCode: 1 } }].map((pod) =>
      troubled('web', pod),
    );
    expect(reader.of(first.container.id).logIsDue).toBe(true);
    await reader.read([first], 5, () => {});
    logs.previous = "Access denied for user 'shop'";
    vi.advanceTimersByTime(10_000);
    expect([await reader.read([first], 5, () => {}), await reader.read([next], 5, () => {})]).toEqual([0, 1]);
    expect(reader.of(first.container.id)).toMatchObject({ logIsDue: false, log: { lines: [{ means: 'login' }] } });
  });

  it('makes do with the current log where the previous one is gone', async () => {
    const { reader } = readerOf({ current: 'panic: boom' });
    const web = troubled('web');
    await reader.read([web], 5, () => {});
    expect(reader.of(web.container.id).log.lines).toMatchObject([{ means: 'panic' }]);
  });
});
