import type { AsyncLocalStorage } from 'node:async_hooks';
import type { EnginePool } from '@/lib/engine/engine-pool';
import type { MetricsExporter } from '@/lib/alerting/metrics/metrics-exporter';
import type { Identity } from '@/lib/model/api/people';
import type { GuardSettings } from './guard/settings';
import type { Log } from '@/lib/log/log';

/** Who sent a request, as the guard found. */
export interface Caller {
  /** Null for whoever holds the token. */
  identity: Identity | null;
  /** Aborts when their sign-in session ends. */
  sessionEnded: AbortSignal | null;
}

/** Everything that the routes need. It is installed before the first request is handled. */
export interface Runtime {
  engines: EnginePool;
  guard: GuardSettings;
  /** Carries the caller from the guard to the route or the page. */
  callers: AsyncLocalStorage<Caller | null>;
  log: Log;
  /** Null while /metrics is off. */
  exporter: MetricsExporter | null;
  /** Aborts on shutdown, which an open stream would otherwise hold up. */
  stopping: AbortSignal;
}

// The server and the pages are bundled apart, and each gets its own copy of this module.
const KEY = Symbol.for('probedeck.runtime');
const shared = globalThis as { [KEY]?: Runtime };

export function installRuntime(runtime: Runtime): void {
  shared[KEY] = runtime;
}

export function getRuntime(): Runtime {
  const runtime = shared[KEY];
  if (!runtime) throw new Error('The web server was started without Probedeck. Use `npm start` or `probedeck serve`.');
  return runtime;
}

/** Throws where the guard has named no caller, so that a request which took another way here gets nothing. */
export function getCaller(): Caller {
  const caller = getRuntime().callers.getStore();
  if (!caller) throw new Error('A request reached a route without passing the guard');
  return caller;
}
