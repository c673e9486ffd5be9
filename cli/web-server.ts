import { once } from 'node:events';
import { createServer, isIPv6, type AddressInfo } from 'node:net';
import { createServer as createHttpServer } from 'node:http';
import { ProbedeckError } from '@/lib/model/errors';
import { answerDirectly } from './direct-routes';
import { loadNext } from './next-app';

/** Longer than that of the usual proxies, which would otherwise send on a connection that is just being closed. */
const KEEP_ALIVE_MS = 65_000;

function whyNotListening(code: string | undefined, host: string, port: number): string {
  if (code === 'EADDRINUSE') return `Port ${port} is in use: stop what is using it, or choose another with --port.`;
  if (code === 'EACCES') return `You may not listen on port ${port}: choose another with --port.`;
  return `Cannot listen on ${host} (${code}): --host takes an address of this machine.`;
}

/** Tries the port first, because Next answers a busy one with a stack trace. Resolves to the port that 0 stands for. */
export async function claimPort(host: string, port: number): Promise<number> {
  const server = createServer().listen(port, host);
  try {
    await once(server, 'listening');
  } catch (cause) {
    throw new ProbedeckError('cannot-listen', whyNotListening((cause as NodeJS.ErrnoException).code, host, port), {
      cause,
    });
  }
  const address = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return address.port;
}

export function originOf(host: string, port: number): string {
  const reachable = { '0.0.0.0': '127.0.0.1', '::': '::1' }[host] ?? host;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
}

export async function startWebServer(host: string, port: number): Promise<void> {
  const next = await loadNext(port);
  const server = createHttpServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    (answerDirectly(request, response) ?? next(request, response)).catch(() => response.destroy());
  });
  await once(server.listen(port, host), 'listening');
}
