import { maskText } from '@/lib/model/masking';
import type { DeckOptions } from '@/lib/server/deck';
import type { Log } from '@/lib/server/log/log';
import { logChange } from '@/lib/server/log/log-change';
import type { Source } from '@/lib/sources/source';
import { statusReporter } from './status-reporter';

type Listeners = Pick<DeckOptions, 'onStatus' | 'onMove' | 'onError' | 'onRecovery'>;

/** Puts all that a deck has to tell into the log, under the name of its context. */
export function deckLogging(log: Log, source: Source): Listeners {
  const { name: context } = source.status();
  return {
    onStatus: statusReporter(log),
    onMove: (change) => logChange(log, context, change),
    onError: (message) => log.error(maskText(message), { context }),
    onRecovery: (message) => log.info(message, { context }),
  };
}
