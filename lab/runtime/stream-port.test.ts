import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:net';
import { expect, it } from 'vitest';
import { onTestFinished } from '../../scripts/test-cleanup';
import { streamPort } from './stream-port';

it('passes on what an app said before it reset the connection, though the client has written since', async () => {
  const client = Object.assign(new EventEmitter(), { pause() {}, resume: () => request() });
  const request = () => client.emit('message', Buffer.from('\0PRI'));
  const app = createServer((connection) => {
    connection.on('close', request);
    connection.on('data', () => connection.write('HTTP/1.1 400', () => connection.resetAndDestroy()));
  });
  onTestFinished(() => void app.close());
  await once(app.listen(0, '127.0.0.1'), 'listening');

  const sent = ['', ''];
  const send = (channel, data) => (sent[channel] += data);
  await streamPort({ ip: '127.0.0.1', containers: [] }, app.address().port, { socket: client, send });
  expect(sent[0]).toContain('HTTP/1.1 400');
});
