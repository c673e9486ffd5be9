import type { LogTail } from '../model/api/container';
import { maskText } from '../model/masking/masking';
import { stripTerminalEscapes } from '../model/text/visible';
import type { Replica } from '../model/kubernetes/workload';
import type { UserClient, LogOf } from './source';

const MAX_TAIL_LENGTH = 64_000;

/** The end of a log, fit to be shown or kept. */
export async function readMaskedLog(userClient: UserClient, replica: Replica, of: LogOf): Promise<LogTail> {
  const { text, note } = await userClient.logTail(replica, of);
  // Masked before it is cut, since half a secret would no longer be recognised.
  const masked = text && maskText(stripTerminalEscapes(text), replica.pod.secrets).slice(-MAX_TAIL_LENGTH);
  return { pod: replica.pod.ref.name, text: masked, note };
}
