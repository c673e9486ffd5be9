import { randomBytes } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import open from 'open';
import { loadConfig } from '@/lib/server/config/config';
import type { Decks } from '@/lib/server/decks';
import { installRuntime } from '@/lib/server/runtime';
import { openDecks, type DeckFlags } from './open-decks';
import { complain, say } from './terminal';
import { claimPort, originOf, startWebServer } from './web-server';

export interface ServeFlags extends DeckFlags {
  port: number;
  host: string;
  open: boolean;
}

function stopOnSignals(decks: Decks, stopping: AbortController): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.once(signal, () => {
      stopping.abort();
      decks.stop();
      process.exit(0);
    });
  }
}

export async function serve(flags: ServeFlags): Promise<void> {
  const { host } = flags;
  const config = await loadConfig(flags.config);
  const decks = await openDecks(flags, config);
  const port = await claimPort(host, flags.port);
  const token = process.env.PROBEDECK_TOKEN || randomBytes(24).toString('base64url');
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  installRuntime({ decks, guard: { token, host, port }, stopping: stopping.signal });
  stopOnSignals(decks, stopping);

  await decks.start();
  await startWebServer(host, port);

  const url = `${originOf(host, port)}/?token=${encodeURIComponent(token)}`;
  say(`Probedeck is showing ${decks.home.sourceStatus().name} at ${url}`);
  if (!/^(localhost|127\..*|::1)$/.test(host)) {
    complain(`It listens on ${host} without TLS, so anyone who can watch that network can take the token.`);
  }
  // With no browser to open, the address above is all that is needed.
  if (flags.open && process.stdout.isTTY) await open(url).catch(() => {});
}
