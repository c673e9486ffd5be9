import { dirname } from 'node:path';
import { logTitle, type DumpedLog } from '../../../formats/dump/log-sections';
import type { Replica } from '../../../model/kubernetes/workload';
import type { LogOf, RawLog } from '../../source';
import { describeFileError } from '../../text';
import { readLogFile } from './log-file';
import type { ManifestFile } from '../read/manifest-file';

const TAIL_LINES = 200;
const MAX_TAIL_SIZE = 2 ** 20;
/** What kubectl or the kubelet writes in place of a log. */
const FETCH_ERROR =
  /^(?:Request log error: |Create log request error: |unable to retrieve container logs|failed to try resolving symlinks)[^\n]*\n?$/;

function tailOf(log: string): string {
  const lines = log.slice(-MAX_TAIL_SIZE).split(/\r?\n/);
  return lines.slice(lines.at(-1) === '' ? -TAIL_LINES - 1 : -TAIL_LINES).join('\n');
}

async function findLog(file: ManifestFile, { pod: { ref }, spec }: Replica): Promise<DumpedLog | null> {
  const title = logTitle(ref.namespace, ref.name, spec.name);
  if (file.reading.logs || file.stamp === null) return file.reading.logs?.get(title) ?? null;
  return readLogFile({ folder: dirname(file.path), pod: ref.name, title, mostBytes: MAX_TAIL_SIZE });
}

/** `file` holds the pod. Its log is in that same stream, or in the pod's folder beside it. */
export async function readDumpedLog(file: ManifestFile | undefined, replica: Replica, of: LogOf): Promise<RawLog> {
  // Until the next instance starts, the current log is that of the one that ended.
  if (of === 'previous' && replica.status?.state === 'running')
    return { text: null, note: 'A dump has no previous log for a running container.' };
  let log;
  try {
    log = file && (await findLog(file, replica));
  } catch (error) {
    return { text: null, note: `Cannot read this pod's logs.txt: ${describeFileError(error)}.` };
  }
  if (!log) return { text: null, note: 'These files have no log for this container.' };
  const text = tailOf(log.text);
  if (FETCH_ERROR.test(text)) return { text: null, note: 'kubectl could not get this log when it made the dump.' };
  return { text, note: log.isTruncated ? 'The dump is truncated, so the end of this log is missing.' : null };
}
