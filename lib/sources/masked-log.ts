import type { LogTail } from '../model/container';
import { maskText } from '../model/masking';
import type { Replica } from '../model/workload';
import type { Agent, LogOf } from './source';

const LONGEST_TAIL = 64_000;
/** Colours and cursor moves, titles and links, and the short ones. Node's own pattern for these takes quadratic time. */
const TERMINAL_ESCAPE = /(?:\x1b\[|\x9b)[0-?]{0,64}[@-~]|\x1b\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)|\x1b[()]?[0-Zc]/g;

/** The end of a log, fit to be shown or kept. */
export async function readMaskedLog(agent: Agent, replica: Replica, of: LogOf): Promise<LogTail> {
  const { text, note } = await agent.logTail(replica, of);
  // Masked before it is cut, since half a secret would no longer be recognised.
  const masked = text && maskText(text.replace(TERMINAL_ESCAPE, ''), replica.pod.secrets).slice(-LONGEST_TAIL);
  return { pod: replica.pod.ref.name, text: masked, note };
}
