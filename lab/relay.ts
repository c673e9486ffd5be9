import { once } from 'node:events';
import { connect, createServer, type NetConnectOpts, type Server } from 'node:net';

/** A port number means that port on 127.0.0.1; anything else is the path of a Unix socket. */
function endpoint(address: string): NetConnectOpts {
  return /^\d+$/.test(address) ? { host: '127.0.0.1', port: Number(address) } : { path: address };
}

/**
 * Passes every connection made to `from` on to `to`. A Unix socket is a file, so two relays that meet at one
 * carry a port out of a network namespace.
 */
export async function startRelay(from: string, to: string): Promise<Server> {
  // Half-open, so that a client which has finished sending still gets its answer.
  const socketOptions = { allowHalfOpen: true, noDelay: true };
  const server = createServer(socketOptions, (client) => {
    const upstream = connect({ ...endpoint(to), ...socketOptions });
    client.on('error', () => upstream.destroy()).pipe(upstream);
    upstream.on('error', () => client.destroy()).pipe(client);
  });
  await once(server.listen(endpoint(from)), 'listening');
  return server;
}
