import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { tempTree } from '../scripts/temp-tree';
import { onTestFinished } from '../scripts/test-cleanup';
import { startRelay } from './relay';

function closeAfterTest(server: Server): Server {
  onTestFinished(() => void server.close());
  return server;
}

function addressOf(server: Server): AddressInfo {
  return server.address() as AddressInfo;
}

function socketPath(): string {
  return join(tempTree(), 'api.sock');
}

/** A port, relayed through a Unix socket to a server on another port, as in the lab. */
async function relayTo(onConnection: (socket: Socket) => void): Promise<number> {
  const server = closeAfterTest(createServer({ allowHalfOpen: true }, onConnection));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const middle = socketPath();
  closeAfterTest(await startRelay(middle, String(addressOf(server).port)));
  return addressOf(closeAfterTest(await startRelay('0', middle))).port;
}

function closed(socket: Socket): Promise<void> {
  return new Promise((resolve) => socket.on('error', () => {}).on('close', () => resolve()));
}

describe('startRelay', () => {
  it('carries megabytes both ways, unchanged', async () => {
    const port = await relayTo((socket) => socket.pipe(socket));
    const sent = randomBytes(4 * 2 ** 20);
    const received = await buffer(connect(port, '127.0.0.1').end(sent));
    expect(received.equals(sent)).toBe(true);
  });

  it('delivers an answer written after the client has finished sending', async () => {
    const port = await relayTo((socket) => socket.resume().on('end', () => socket.end('late answer')));
    expect(await text(connect(port, '127.0.0.1').end('question'))).toBe('late answer');
  });

  it('ends the connection to the server when the client is reset', async () => {
    const accepted: Socket[] = [];
    const port = await relayTo((socket) => {
      accepted.push(socket.resume());
      socket.write('hello');
    });
    const client = connect(port, '127.0.0.1');
    await once(client, 'data');
    client.resetAndDestroy();
    await expect.poll(() => accepted.map((socket) => socket.readableEnded)).toEqual([true]);
  });

  it('drops clients while the server is away, and serves them once it is back', async () => {
    const target = socketPath();
    const { port } = addressOf(closeAfterTest(await startRelay('0', target)));
    await closed(connect(port, '127.0.0.1').resume());

    await once(closeAfterTest(createServer((socket) => socket.end('back'))).listen(target), 'listening');
    expect(await text(connect(port, '127.0.0.1'))).toBe('back');
  });

  it('listens on loopback only', async () => {
    const relay = closeAfterTest(await startRelay('0', socketPath()));
    expect(addressOf(relay).address).toBe('127.0.0.1');
  });

  it('rejects when its port is taken', async () => {
    const { port } = addressOf(closeAfterTest(await startRelay('0', socketPath())));
    await expect(startRelay(String(port), socketPath())).rejects.toMatchObject({ code: 'EADDRINUSE' });
  });
});
