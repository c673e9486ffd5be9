import { expect, it, vi } from 'vitest';
import { onTestFinished } from '../../../../scripts/test-cleanup';
import { Connection } from './connection';
import { TIME_LIMITS } from '../time-limits';

it('trusts nothing after the machine has slept, until the cluster answers and the watches are renewed', async () => {
  const body = { status: { userInfo: {} }, metadata: {} };
  const client = { json: async () => ({ body, headers: {} }) };
  const config = { context: 'prod', server: new URL('https://api.test') };
  const connection = new Connection(client, config, { ...TIME_LIMITS, heartbeatMs: 5 });
  const handlers = { onConnected: vi.fn(), onReconnected: vi.fn(), onChange: vi.fn() };
  const stopping = new AbortController();
  onTestFinished(() => stopping.abort());
  void connection.run(stopping.signal, handlers);
  await vi.waitFor(() => expect(handlers.onChange).toHaveBeenCalled(), 30_000);
  expect(connection.problem).toBeNull();

  vi.setSystemTime(Date.now() + 3_600_000);
  onTestFinished(() => void vi.useRealTimers());
  expect(connection.problem).toBe('The cluster "prod" has not responded recently.');
  await vi.waitFor(() => expect(connection.problem).toBeNull(), 30_000);
  expect(handlers.onReconnected).toHaveBeenCalledOnce();
});
