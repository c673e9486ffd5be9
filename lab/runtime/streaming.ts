// The server to which the kubelet passes exec and port-forward connections. It speaks WebSocket only, and no SPDY.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { WebSocketServer, type WebSocket } from 'ws';

const PROTOCOL = 'v4.channel.k8s.io';

/** Each message starts with the number of its channel. */
export interface Channels {
  socket: WebSocket;
  send(channel: number, data: Buffer | string): void;
}

type Serve = (channels: Channels) => Promise<void>;

/** By path. Each is served once. */
const offered = new Map<string, Serve>();
const server = new WebSocketServer({ host: '127.0.0.1', port: 0, handleProtocols: () => PROTOCOL });
const listening = once(server, 'listening');

server.on('connection', (socket, { url = '' }) => {
  const [path = ''] = url.split('?');
  const serve = offered.get(path);
  offered.delete(path);
  socket.on('error', console.error);
  if (!serve) return socket.close();
  const send: Channels['send'] = (channel, data) => socket.send(Buffer.concat([Buffer.of(channel), Buffer.from(data)]));
  void serve({ socket, send })
    .catch(console.error)
    .finally(() => socket.close());
});

/** The connection is closed when `serve` resolves. */
export async function offerStream(serve: Serve): Promise<{ url: string }> {
  await listening;
  const path = `/${randomUUID()}`;
  offered.set(path, serve);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}` };
}
