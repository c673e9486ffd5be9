import { setMaxListeners } from 'node:events';
import { resolve } from 'node:path';
import { isProbedeckError, messageOf } from '@/lib/model/api/errors';
import { loadConfig } from '@/lib/config/config';
import { defaultDataFolder } from '@/lib/config/data-folder';
import type { EnginePool } from '@/lib/engine/engine-pool';
import type { Log, LogFormat } from '@/lib/log/log';
import { openAlerting } from '@/lib/alerting/open-alerting';
import { installRuntime } from '@/server/runtime';
import packageJson from '../package.json';
import { entranceOf, exposureOf, greetingOf, openGuard } from '../server/access';
import { EXIT_STATUS } from './exit-status';
import { openBrowser } from './open-browser';
import { openEngines, type EngineFlags } from './open-engines';
import { openLog } from '../server/open-log';
import { printLine } from './terminal';
import { listen, originOf } from '../server/http-server';

export interface ServeFlags extends EngineFlags {
  port: number;
  host: string;
  url?: URL;
  dataDir?: string;
  logFormat: LogFormat;
  open: boolean;
}

function stopOnSignals(engines: EnginePool, stopping: AbortController): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.once(signal, () => {
      stopping.abort();
      engines.stop();
      process.exit(0);
    });
  }
}

async function start(flags: ServeFlags, log: Log): Promise<void> {
  const { host } = flags;
  const config = await loadConfig(flags.config);
  config.url = flags.url ?? config.url;
  const dataFolder = resolve(flags.dataDir ?? defaultDataFolder());
  const engines = await openEngines(flags, { config, dataFolder, log });
  const server = await listen(host, flags.port);
  const { port } = server;
  const guard = await openGuard(config, { host, port, dataFolder, logFormat: flags.logFormat, log });
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const origin = originOf(host, port);
  const exporter = await openAlerting({ engines, config, env: process.env, origin, log, stopping: stopping.signal });
  installRuntime({ engines, guard, log, exporter, stopping: stopping.signal });
  stopOnSignals(engines, stopping);

  await engines.start();
  await server.open();

  const context = engines.home.sourceStatus().name;
  if (flags.logFormat === 'text') printLine(greetingOf(guard, context));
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
    process.exit(EXIT_STATUS.error);
  }
}
