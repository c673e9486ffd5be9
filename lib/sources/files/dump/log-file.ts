import { open, realpath, stat, type FileHandle } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { markerText, type DumpedLog } from '../../../formats/dump/log-sections';
import { decodeText, encodeLike } from '../../text';

const CHUNK_BYTES = 2 ** 20;

async function readRange(file: FileHandle, start: number, end: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(end - start), 0, end - start, start);
  return buffer.subarray(0, bytesRead);
}

/** From the end, since most pods have one container, whose END is then in the first chunk. */
async function lastIndexOf(file: FileHandle, size: number, wanted: Buffer): Promise<number | null> {
  for (let end = size; end > 0; end -= CHUNK_BYTES) {
    const start = Math.max(0, end - CHUNK_BYTES);
    const at = (await readRange(file, start, Math.min(size, end + wanted.length))).lastIndexOf(wanted);
    if (at >= 0) return start + at;
  }
  return null;
}

async function readSectionEnd(file: FileHandle, title: string, mostBytes: number): Promise<DumpedLog | null> {
  const { size } = await file.stat();
  const head = await readRange(file, 0, 3);
  const byteOrderMark = encodeLike(head, '');
  const find = (edge: 'START' | 'END'): Promise<number | null> =>
    lastIndexOf(file, size, encodeLike(head, markerText(edge, title)).subarray(byteOrderMark.length));
  const end = await find('END');
  if (end === null && (await find('START')) === null) return null;

  const earliest = Math.max(0, (end ?? size) - mostBytes - byteOrderMark.length);
  // UTF-16 can be decoded only from an even offset.
  const start = Math.max(byteOrderMark.length, earliest - (earliest % 2));
  const text = decodeText(Buffer.concat([byteOrderMark, await readRange(file, start, end ?? size)]));
  // The first line is the START, or else one that the range cuts in two.
  const rest = text.slice(Math.max(0, text.indexOf(markerText('START', title))));
  return { text: rest.slice(rest.indexOf('\n') + 1), isTruncated: end === null };
}

/** A dump comes from someone else, so neither a pod's name nor a link may lead out of its folder. */
async function findLogFile(folder: string, pod: string): Promise<string | null> {
  if (pod !== basename(pod) || pod.startsWith('.')) return null;
  const path = join(folder, pod, 'logs.txt');
  try {
    if ((await realpath(path)) !== path)
      throw new Error('its path contains a link, and links to logs are not followed');
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return null;
    throw error;
  }
  if (!(await stat(path)).isFile()) throw new Error('it is not a regular file');
  return path;
}

interface LogRequest {
  /** The namespace's folder in the dump, with every link followed. */
  folder: string;
  pod: string;
  title: string;
  mostBytes: number;
}

/** The end of one container's log in its pod's `logs.txt`. Null if there is none. */
export async function readLogFile({ folder, pod, title, mostBytes }: LogRequest): Promise<DumpedLog | null> {
  const path = await findLogFile(folder, pod);
  if (path === null) return null;
  const file = await open(path);
  try {
    return await readSectionEnd(file, title, mostBytes);
  } finally {
    await file.close();
  }
}
