import { describe, expect, it } from 'vitest';
import { ApiError } from '../client/api-error';
import { readLogTail } from './logs';

const ENDED = [
  ['2030-01-01T00:00:03.100000000Z', 'starting'],
  ['2030-01-01T00:00:10.900000000Z', 'fatal: no database'],
];
const NEXT = [['2030-01-01T00:00:20.000000000Z', 'starting']];
const OLDER = [['2029-12-31T23:59:00.000000000Z', 'an older end']];
const termination = { finishedAt: Date.parse('2030-01-01T00:00:10Z') };

/** A kubelet that may be ahead of the status, which the lab's is only for a moment. */
async function previousLog(state, logs) {
  async function text({ query }) {
    const lines = query.previous ? logs.previous : logs.current;
    if (!lines) throw new ApiError(400, {}, 'test');
    return lines.map(([at, line]) => (query.timestamps ? `${at} ${line}\n` : `${line}\n`)).join('');
  }
  const pod = { ref: { namespace: 'shop', name: 'web-0' } };
  return (await readLogTail({ text }, { pod, spec: { name: 'app' }, status: { state, termination } }, 'previous')).text;
}

describe('the log of the instance that ended', () => {
  it.each([
    ['it is still the current one', 'terminated', { current: ENDED, previous: OLDER }],
    ['the next one has started, unknown to the status', 'terminated', { current: NEXT, previous: ENDED }],
    ['that next one has yet to write', 'terminated', { current: [], previous: ENDED }],
    ['the next one waits', 'waiting', { current: ENDED }],
    ['the next one runs', 'running', { current: NEXT, previous: ENDED }],
  ])('is found when %s', async (_, state, logs) => {
    expect(await previousLog(state, logs)).toBe('starting\nfatal: no database\n');
  });

  it.each(['terminated', 'waiting', 'running'])('is never that of the next one, with a status of %s', async (state) => {
    expect(await previousLog(state, { current: NEXT })).toBeNull();
  });

  it('is empty if it wrote nothing', async () => {
    expect(await previousLog('terminated', { current: [] })).toBe('');
  });
});
