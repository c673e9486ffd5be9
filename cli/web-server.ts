import { once } from 'node:events';
import { createServer, isIPv6, type AddressInfo } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { ProbedeckError } from '@/lib/model/errors';

const NEXT_SERVER = new URL('../web/server.js', import.meta.url);
const START_LIMIT_MS = 60_000;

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

async function untilAnswering(origin: string): Promise<void> {
  const deadline = Date.now() + START_LIMIT_MS;
  while (!(await fetch(`${origin}/healthz`).catch(() => null))?.ok) {
    if (Date.now() > deadline)
      throw new ProbedeckError('cannot-listen', `The web server did not come up at ${origin}.`);
    await setTimeout(50);
  }
}

/** Runs Next's standalone server in this process, and resolves when it answers. */
export async function startWebServer(host: string, port: number): Promise<void> {
  Object.assign(process.env, {
    HOSTNAME: host,
    PORT: port,
    NEXT_MANUAL_SIG_HANDLE: 'true',
    NEXT_TELEMETRY_DISABLED: '1',
  });
  const folder = process.cwd();
  // Next's banner gives an address without the token, which would only mislead.
  const { log } = console;
  console.log = (): void => {};
  try {
    await import(NEXT_SERVER.href);
    await untilAnswering(originOf(host, port));
  } finally {
    console.log = log;
    // Next moves to its own folder, and a login plugin's arguments may be relative to the user's.
    process.chdir(folder);
  }
}
