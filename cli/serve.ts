import { setMaxListeners } from 'node:events';
import { resolve } from 'node:path';
import open from 'open';
import { openDatabase, openScratchDatabase } from '@/lib/history/database';
import { loadConfig } from '@/lib/server/config/config';
import { defaultDataFolder } from '@/lib/server/data-folder';
import { Deck } from '@/lib/server/deck';
import { Decks } from '@/lib/server/decks';
import { openMetrics, openSource } from '@/lib/server/open-source';
import { installRuntime } from '@/lib/server/runtime';
import { entranceOf, exposureOf, greetingOf, openGuard } from './access';
import type { MetricsFlags } from './metrics-flags';
import { toSourceOptions, type SourceFlags } from './source-flags';
import { statusReporter } from './status-reporter';
import { complain, say } from './terminal';
import { claimPort, startWebServer } from './web-server';

export interface ServeFlags extends SourceFlags, MetricsFlags {
  port: number;
  host: string;
  url?: URL;
  readOnly?: boolean;
  dataDir?: string;
  historyDays?: number;
  label?: string;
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
  config.url = flags.url ?? config.url;
  const source = await openSource(toSourceOptions(flags), config);
  const port = await claimPort(host, flags.port);
  const dataFolder = resolve(flags.dataDir ?? defaultDataFolder());
  const guard = await openGuard(config, { host, port, dataFolder });
  const deck = new Deck({
    source,
    config,
    metrics: openMetrics(source, flags),
    historyDays: flags.historyDays,
    database: source.writer ? openDatabase(dataFolder) : openScratchDatabase(),
    readOnly: flags.readOnly ?? false,
    label: flags.label ?? (flags.demo ? 'Recording of the practice cluster' : null),
    onStatus: statusReporter(complain),
    onError: complain,
  });
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const decks = new Decks(deck);
  installRuntime({ decks, guard, stopping: stopping.signal });
  stopOnSignals(decks, stopping);

  deck.start();
  await startWebServer(host, port);

  say(greetingOf(guard, source.status().name));
  const exposure = exposureOf(guard);
  if (exposure) complain(exposure);
  // With no browser to open, the address above is all that is needed.
  if (flags.open && process.stdout.isTTY) await open(entranceOf(guard)).catch(() => {});
}
