import { once } from 'node:events';
import { expect, it } from 'vitest';
import { serve } from '@/e2e/support/prometheus';
import { onTestFinished } from '@/scripts/test-cleanup';
import { ApiClient } from '../client/api-client';
import { Credentials } from './credentials';
import { TIME_LIMITS } from '../time-limits';

it('closes the idle connections of a source that has stopped, and sends nothing more', async () => {
  const sockets = [];
  const { url, stop } = await serve(({ socket }, response) => {
    sockets.push(socket);
    // Or this end would close it after five seconds.
    socket.server.keepAliveTimeout = 0;
    response.end('ok');
  });
  onTestFinished(stop);
  const config = { context: 'prod', server: new URL(url), cluster: {}, user: {} };
  const stopping = new AbortController();
  const client = new ApiClient(config, new Credentials(config, () => config, stopping.signal, TIME_LIMITS));
  await client.text({ path: '/version' });

  const closed = once(sockets[0], 'close');
  stopping.abort();
  await expect(client.text({ method: 'PATCH', path: '/web' })).rejects.toThrow('"prod" was disconnected');
  await closed;
  expect(sockets).toHaveLength(1);
});
