import { maskText } from '@/lib/model/masking/masking';
import type { EngineListeners } from '@/lib/engine/engine-options';
import type { Log } from '@/lib/log/log';
import { logChange } from '@/server/logging/log-change';
import type { Source } from '@/lib/sources/source';
import { statusReporter } from './status-reporter';

/** Logs what an engine reports, under the name of its context. */
export function engineLogging(log: Log, source: Source): EngineListeners {
  const { name: context } = source.status();
  return {
    onStatus: statusReporter(log),
    onMove: (change) => logChange(log, context, change),
    onError: (message) => log.error(maskText(message), { context }),
    onRecovery: (message) => log.info(message, { context }),
  };
}
