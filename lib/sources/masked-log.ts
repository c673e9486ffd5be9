import { stripVTControlCharacters } from 'node:util';
import type { LogTail } from '../model/container';
import { maskText } from '../model/masking';
import type { Replica } from '../model/workload';
import type { LogOf, Source } from './source';

const LONGEST_TAIL = 64_000;

/** The end of a log, fit to be shown or kept. */
export async function readMaskedLog(source: Source, replica: Replica, of: LogOf): Promise<LogTail> {
  const { text, note } = await source.logTail(replica, of);
  // Masked before it is cut, since half a secret would no longer be recognised.
  const masked = text && maskText(stripVTControlCharacters(text), replica.pod.secrets).slice(-LONGEST_TAIL);
  return { pod: replica.pod.ref.name, text: masked, note };
}
