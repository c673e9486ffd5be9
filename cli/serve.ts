import { setMaxListeners } from 'node:events';
import { resolve } from 'node:path';
import open from 'open';
import { openDatabase, openScratchDatabase } from '@/lib/history/database';
import { isProbedeckError, messageOf, ProbedeckError } from '@/lib/model/errors';
import { loadConfig, type Config } from '@/lib/server/config/config';
import { defaultDataFolder } from '@/lib/server/data-folder';
import { Deck } from '@/lib/server/deck';
import { Decks } from '@/lib/server/decks';
import type { Log, LogFormat } from '@/lib/server/log/log';
import { openAlerting } from '@/lib/server/open-alerting';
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

/** A JSON log is kept and read by many, so a token that was made up here could be told to nobody. */
function requireWayIn({ logFormat }: ServeFlags, { signIn }: Config): void {
  if (logFormat === 'text' || signIn || process.env.PROBEDECK_TOKEN) return;
  throw new ProbedeckError('bad-config', 'With --log-format json no token is printed. Set one in PROBEDECK_TOKEN.');
}

async function start(flags: ServeFlags, log: Log): Promise<void> {
  const { host } = flags;
  const config = await loadConfig(flags.config);
  config.url = flags.url ?? config.url;
  requireWayIn(flags, config);
  const source = await openSource(toSourceOptions(flags), config);
  const port = await claimPort(host, flags.port);
  const guard = await openGuard(config, host, port);
  const deck = new Deck({
    source,
    config,
    metrics: openMetrics(source, flags),
    historyDays: flags.historyDays,
    database: source.writer ? openDatabase(resolve(flags.dataDir ?? defaultDataFolder())) : openScratchDatabase(),
    readOnly: flags.readOnly ?? false,
    label: flags.label ?? (flags.demo ? 'Recording of the practice cluster' : null),
    ...deckLogging(log, source),
  });
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const decks = new Decks(deck);
  const origin = originOf(host, port);
  const exporter = await openAlerting({ decks, config, env: process.env, origin, log, stopping: stopping.signal });
  installRuntime({ decks, guard, log, exporter, stopping: stopping.signal });
  stopOnSignals(decks, stopping);

  deck.start();
  await startWebServer(host, port);

  const context = source.status().name;
  if (flags.logFormat === 'text') say(greetingOf(guard, context));
  log.note(`Probedeck has started, and listens on ${origin}`, { context, version: packageJson.version });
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
