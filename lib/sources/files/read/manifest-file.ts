import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import type { Format, Reading } from '../../../formats/format';
import { DEFAULT_FORMAT, formatFor } from '../../../formats/registry';
import type { Gap } from '../../../model/api/status';
import { decodeText, describeFileError, isLossless } from '../../text';
import { gapIn } from '../gaps/file-gap';
import type { RenderedFrom } from '../render/rendered-from';
import { STANDARD_INPUT, type FoundFile } from './find-files';
import { readObjects, type Candidate } from './read-objects';

/** Half of the longest string that Node can hold. */
const MAX_FILE_MIB = 256;
export const MAX_FILE_BYTES = MAX_FILE_MIB * 2 ** 20;
const TOO_LARGE = `it is larger than ${MAX_FILE_MIB} MiB, so dump fewer namespaces at a time, or use --output-directory`;

/** A file as it was when it was last read. */
export interface ManifestFile extends FoundFile {
  bytes: Buffer;
  text: string;
  reading: Reading;
  candidates: Candidate[];
  gaps: Gap[];
  /** Why it cannot be written. */
  locked: string | null;
  /** Set where it stands for what a file gives in one environment. It then has no text, and `path` is only an id. */
  rendered?: RenderedFrom;
}

function formatOf({ name }: FoundFile): Format {
  return formatFor(basename(name)) ?? DEFAULT_FORMAT;
}

export async function readBytes({ path, size }: FoundFile): Promise<Buffer> {
  if (size > MAX_FILE_BYTES) throw new Error(TOO_LARGE);
  const stream =
    path === STANDARD_INPUT ? process.stdin : createReadStream(path, { highWaterMark: Math.max(size, 2 ** 16) });
  const chunks: Buffer[] = [];
  let read = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    if ((read += chunk.length) > MAX_FILE_BYTES) throw new Error(TOO_LARGE);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function whyLocked({ name, stamp }: FoundFile, bytes: Buffer, text: string): string | null {
  if (stamp === null) return `This was read from ${name}, which cannot be written. Save it as a file, and open that.`;
  if (isLossless(bytes, text)) return null;
  return `${name} is not valid UTF-8, so writing it would change other text. Save it as UTF-8 first.`;
}

export async function parseFile(found: FoundFile, bytes: Buffer): Promise<ManifestFile> {
  const text = decodeText(bytes);
  const reading = await formatOf(found).read(text);
  const gaps = reading.problems.map((problem) => gapIn(found.name, problem));
  const candidates = readObjects(found, reading.entries);
  return { ...found, bytes, text, reading, candidates, gaps, locked: whyLocked(found, bytes, text) };
}

/** One that cannot be read is empty, but for its gap. */
export async function loadFile(found: FoundFile): Promise<ManifestFile> {
  let bytes: Buffer;
  try {
    bytes = await readBytes(found);
  } catch (error) {
    const gaps = [gapIn(found.name, { line: null, reason: describeFileError(error) })];
    return { ...(await parseFile(found, Buffer.alloc(0))), gaps };
  }
  return parseFile(found, bytes);
}
