import { stripVTControlCharacters } from 'node:util';
import type { LogTail } from '../model/container';
import { ProbedeckError } from '../model/errors';
import { maskText } from '../model/masking';
import type { WorkloadContainer } from '../model/workload';
import type { Source } from '../sources/source';
import { lastEnded } from './container-view';

const LONGEST_TAIL = 64_000;

/** The previous log of the named pod, or else of the one whose container ended last. */
export async function readLogTail(source: Source, { replicas }: WorkloadContainer, podName?: string): Promise<LogTail> {
  const replica = podName ? replicas.find(({ pod }) => pod.ref.name === podName) : (lastEnded(replicas) ?? replicas[0]);
  if (!replica)
    throw new ProbedeckError('not-found', podName ? 'This container has no such pod.' : 'This container has no pods.');
  const { text, note } = await source.previousLog(replica);
  // Masked before it is cut, since half a secret would no longer be recognised.
  const masked = text && maskText(stripVTControlCharacters(text), replica.pod.secrets).slice(-LONGEST_TAIL);
  return { pod: replica.pod.ref.name, text: masked, note };
}
