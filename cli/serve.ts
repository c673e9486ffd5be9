import { setMaxListeners } from 'node:events';
import { resolve } from 'node:path';
import open from 'open';
import { openDatabase, openScratchDatabase } from '@/lib/history/database';
import { isProbedeckError, messageOf } from '@/lib/model/errors';
import { loadConfig } from '@/lib/server/config/config';
import { defaultDataFolder } from '@/lib/server/data-folder';
import { Deck } from '@/lib/server/deck';
import { Decks } from '@/lib/server/decks';
import type { Log, LogFormat } from '@/lib/server/log/log';
import { openMetrics, openSource } from '@/lib/server/open-source';
import { installRuntime } from '@/lib/server/runtime';
import packageJson from '../package.json';
import { entranceOf, exposureOf, greetingOf, openGuard } from './access';
import { deckLogging } from './deck-logging';
import { EXIT_STATUS } from './exit-status';
import type { MetricsFlags } from './metrics-flags';
import { openLog } from './open-log';
import { toSourceOptions, type SourceFlags } from './source-flags';
import { say } from './terminal';
import { claimPort, originOf, startWebServer } from './web-server';

export interface ServeFlags extends SourceFlags, MetricsFlags {
  port: number;
  host: string;
  url?: URL;
  readOnly?: boolean;
  dataDir?: string;
  historyDays?: number;
  label?: string;
  logFormat: LogFormat;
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

async function start(flags: ServeFlags, log: Log): Promise<void> {
  const { host } = flags;
  const config = await loadConfig(flags.config);
  config.url = flags.url ?? config.url;
  const source = await openSource(toSourceOptions(flags), config);
  const port = await claimPort(host, flags.port);
  const dataFolder = resolve(flags.dataDir ?? defaultDataFolder());
  const guard = await openGuard(config, { host, port, dataFolder, logFormat: flags.logFormat, log });
  const deck = new Deck({
    source,
    config,
    metrics: openMetrics(source, flags),
    historyDays: flags.historyDays,
    database: source.writer ? openDatabase(dataFolder) : openScratchDatabase(),
    readOnly: flags.readOnly ?? false,
    label: flags.label ?? (flags.demo ? 'Recording of the practice cluster' : null),
    ...deckLogging(log, source),
  });
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const decks = new Decks(deck);
  installRuntime({ decks, guard, log, stopping: stopping.signal });
  stopOnSignals(decks, stopping);

  deck.start();
  await startWebServer(host, port);

  const context = source.status().name;
  if (flags.logFormat === 'text') say(greetingOf(guard, context));
  log.note('Probedeck has started.', { context, url: originOf(host, port), version: packageJson.version });
  const exposure = exposureOf(guard);
  if (exposure) log.warn(exposure);
  // With no browser to open, the address above is all that is needed.
  if (flags.open && process.stdout.isTTY) await open(entranceOf(guard)).catch(() => {});
}

export async function serve(flags: ServeFlags): Promise<void> {
  const log = await openLog(flags.logFormat);
  try {
    await start(flags, log);
  } catch (error) {
    log.error(messageOf(error), {}, isProbedeckError(error) ? undefined : error);
    process.exit(EXIT_STATUS.couldNotDoTheJob);
  }
}
