import { resolve } from 'node:path';
import { loadConfig } from '@/lib/config/config';
import { defaultDataFolder } from '@/lib/config/data-folder';
import type { Log, LogFormat } from '@/lib/log/log';
import { isProbedeckError, messageOf } from '@/lib/model/api/errors';
import { browserAddress, plainHttpWarning, startMessage } from '@/server/guard/settings';
import { originOf } from '@/server/http-server';
import { startServer } from '@/server/start-server';
import packageJson from '../package.json';
import { EXIT_STATUS } from './exit-status';
import type { MetricsFlags } from './metrics-flags';
import { openBrowser } from './open-browser';
import { openLog } from './open-log';
import { toSourceOptions, type SourceFlags } from './source-flags';
import { printLine } from './terminal';

export interface ServeFlags extends SourceFlags, MetricsFlags {
  port: number;
  host: string;
  url?: URL;
  readOnly?: boolean;
  repo?: string;
  dataDir?: string;
  historyDays?: number;
  label?: string;
  logFormat: LogFormat;
  open: boolean;
}

function abortOnSignals(): AbortSignal {
  const stopping = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.once(signal, () => {
      stopping.abort();
      process.exit(0);
    });
  }
  return stopping.signal;
}

async function start(flags: ServeFlags, log: Log): Promise<void> {
  const config = await loadConfig(flags.config);
  const { engines, guard } = await startServer({
    ...flags,
    config: { ...config, url: flags.url ?? config.url },
    source: toSourceOptions(flags),
    metrics: flags,
    dataFolder: resolve(flags.dataDir ?? defaultDataFolder()),
    readOnly: flags.readOnly ?? false,
    label: flags.label ?? (flags.demo ? 'Recording of the practice cluster' : null),
    log,
    stopping: abortOnSignals(),
  });

  const context = engines.home.sourceStatus().name;
  if (flags.logFormat === 'text') printLine(startMessage(guard, context));
  log.note('Probedeck has started.', { context, url: originOf(guard.host, guard.port), version: packageJson.version });
  const warning = plainHttpWarning(guard);
  if (warning) log.warn(warning);
  if (flags.open && process.stdout.isTTY) await openBrowser(browserAddress(guard));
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
