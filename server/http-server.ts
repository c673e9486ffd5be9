import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import type { Log } from '@/lib/log/log';
import { ProbedeckError } from '@/lib/model/api/errors';

/** Longer than that of the usual proxies, which would otherwise send on a connection that is just being closed. */
const KEEP_ALIVE_MS = 65_000;

function whyNotListening(code: string | undefined, host: string, port: number): string {
  if (code === 'EADDRINUSE') return `Port ${port} is in use: stop what is using it, or choose another with --port.`;
  if (code === 'EACCES') return `You may not listen on port ${port}: choose another with --port.`;
  return `Cannot listen on ${host} (${code}): --host takes an address of this machine.`;
}

export function originOf(host: string, port: number): string {
  const reachable = { '0.0.0.0': '127.0.0.1', '::': '::1' }[host] ?? host;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
}

export type RequestHandler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

interface HttpServer {
  /** The one that it got, where 0 was asked for. */
  port: number;
  /** Starts to handle requests, also those that have arrived meanwhile. */
  open(handler: RequestHandler): void;
}

/** Takes the port at once, so that a busy one is known before any cluster is asked for anything. */
export async function listen(host: string, wantedPort: number, log: Log): Promise<HttpServer> {
  let start: (handler: RequestHandler) => void;
  const opened = new Promise<RequestHandler>((resolve) => (start = resolve));
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    opened
      .then((handle) => handle(request, response))
      .catch((error: unknown) => {
        log.error('A request failed.', {}, error);
        response.destroy();
      });
  });
  try {
    await once(server.listen(wantedPort, host), 'listening');
  } catch (cause) {
    const reason = whyNotListening((cause as NodeJS.ErrnoException).code, host, wantedPort);
    throw new ProbedeckError('cannot-listen', reason, { cause });
  }
  const { port } = server.address() as AddressInfo;
  return { port, open: (handler) => start(handler) };
}
