import { setMaxListeners } from 'node:events';
import { resolve } from 'node:path';
import { isProbedeckError, messageOf } from '@/lib/model/errors';
import { loadConfig } from '@/lib/server/config/config';
import { defaultDataFolder } from '@/lib/server/data-folder';
import type { Decks } from '@/lib/server/decks';
import type { Log, LogFormat } from '@/lib/server/log/log';
import { openAlerting } from '@/lib/server/open-alerting';
import { installRuntime } from '@/lib/server/runtime';
import packageJson from '../package.json';
import { entranceOf, exposureOf, greetingOf, openGuard } from './access';
import { EXIT_STATUS } from './exit-status';
import { openBrowser } from './open-browser';
import { openDecks, type DeckFlags } from './open-decks';
import { openLog } from './open-log';
import { say } from './terminal';
import { listen, originOf } from './web-server';

export interface ServeFlags extends DeckFlags {
  port: number;
  host: string;
  url?: URL;
  dataDir?: string;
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
  const dataFolder = resolve(flags.dataDir ?? defaultDataFolder());
  const decks = await openDecks(flags, { config, dataFolder, log });
  const server = await listen(host, flags.port);
  const { port } = server;
  const guard = await openGuard(config, { host, port, dataFolder, logFormat: flags.logFormat, log });
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const origin = originOf(host, port);
  const exporter = await openAlerting({ decks, config, env: process.env, origin, log, stopping: stopping.signal });
  installRuntime({ decks, guard, log, exporter, stopping: stopping.signal });
  stopOnSignals(decks, stopping);

  await decks.start();
  await server.open();

  const context = decks.home.sourceStatus().name;
  if (flags.logFormat === 'text') say(greetingOf(guard, context));
  log.note('Probedeck has started.', { context, url: origin, version: packageJson.version });
  const exposure = exposureOf(guard);
  if (exposure) log.warn(exposure);
  if (flags.open && process.stdout.isTTY) await openBrowser(entranceOf(guard));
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
