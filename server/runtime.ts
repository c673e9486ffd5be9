import type { EnginePool } from '@/lib/engine/engine-pool';
import type { MetricsExporter } from '@/lib/alerting/metrics/metrics-exporter';
import type { GuardSettings } from './guard';
import type { Log } from '@/lib/log/log';

/** All that the routes need. The CLI makes it before it starts the web server. */
export interface Runtime {
  engines: EnginePool;
  guard: GuardSettings;
  log: Log;
  /** Null while /metrics is off. */
  exporter: MetricsExporter | null;
  /** Aborts on shutdown, which an open stream would otherwise hold up. */
  stopping: AbortSignal;
}

// The CLI, proxy.ts and the routes are bundled apart, and each gets its own copy of this module.
const SLOT = Symbol.for('probedeck.runtime');
const shared = globalThis as { [SLOT]?: Runtime };

export function installRuntime(runtime: Runtime): void {
  shared[SLOT] = runtime;
}

export function getRuntime(): Runtime {
  const runtime = shared[SLOT];
  if (!runtime) throw new Error('The web server was started without Probedeck. Use `npm start` or `probedeck serve`.');
  return runtime;
}
