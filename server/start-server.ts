import { AsyncLocalStorage } from 'node:async_hooks';
import { setMaxListeners } from 'node:events';
import { openAlerting } from '@/lib/alerting/open-alerting';
import { RenderedCheckout } from '@/lib/engine/git/rendered-checkout';
import type { LogFormat } from '@/lib/log/log';
import { dispatcher } from './dispatch';
import { openGuard } from './guard/settings';
import { listen, originOf } from './http-server';
import { loadNext } from './next-app';
import { openEngines, type EnginesOptions } from './open-engines';
import { routeFiles } from './route-files';
import { installRuntime, type Runtime } from './runtime';

interface ServerOptions extends EnginesOptions {
  host: string;
  port: number;
  logFormat: LogFormat;
  /** A folder in a Git checkout. */
  repo?: string;
  /** Aborts to shut the server down. */
  stopping: AbortSignal;
}

/** Resolves once requests are handled. Nothing is sent to a cluster until the port and the settings are known to be good. */
export async function startServer(options: ServerOptions): Promise<Runtime> {
  const { config, log, host, stopping } = options;
  // Every open event stream listens to it.
  setMaxListeners(0, stopping);
  const checkout = options.repo === undefined ? undefined : await RenderedCheckout.open(options.repo);
  stopping.addEventListener('abort', () => checkout?.close());
  const engines = await openEngines({ ...options, checkout });
  const { port, open } = await listen(host, options.port, log);
  const guard = await openGuard(config, { ...options, port });
  const origin = originOf(host, port);
  const exporter = await openAlerting({ engines, config, env: process.env, origin, log, stopping });
  const runtime: Runtime = { engines, guard, callers: new AsyncLocalStorage(), log, exporter, stopping };
  installRuntime(runtime);

  stopping.addEventListener('abort', () => engines.stop());
  await engines.start();
  open(dispatcher(runtime, await routeFiles(), await loadNext(port)));
  return runtime;
}
