import { maskText } from '@/lib/model/masking/masking';
import type { EngineOptions } from '@/lib/engine/engine';
import type { Log } from '@/lib/log/log';
import { logChange } from '@/server/log-change';
import type { Source } from '@/lib/sources/source';
import { statusReporter } from './status-reporter';

type Listeners = Pick<EngineOptions, 'onStatus' | 'onMove' | 'onError' | 'onRecovery'>;

/** Puts all that an engine has to tell into the log, under the name of its context. */
export function engineLogging(log: Log, source: Source): Listeners {
  const { name: context } = source.status();
  return {
    onStatus: statusReporter(log),
    onMove: (change) => logChange(log, context, change),
    onError: (message) => log.error(maskText(message), { context }),
    onRecovery: (message) => log.info(message, { context }),
  };
}
