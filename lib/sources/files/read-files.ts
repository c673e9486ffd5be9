import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { ProbedeckError } from '../../model/errors';
import { decodeText, describeFileError } from '../text';

/** Half of the longest string that Node can hold. */
const LARGEST_FILE_MIB = 256;
const LARGEST_FILE_BYTES = LARGEST_FILE_MIB * 2 ** 20;
const TOO_LARGE = `it is larger than ${LARGEST_FILE_MIB} MiB, so dump fewer namespaces at a time`;

export interface TextFile {
  name: string;
  text: string;
}

async function readStandardInput(): Promise<TextFile> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > LARGEST_FILE_BYTES) throw new Error(TOO_LARGE);
    chunks.push(chunk);
  }
  return { name: 'standard input', text: decodeText(Buffer.concat(chunks)) };
}

async function* readPath(path: string): AsyncGenerator<TextFile> {
  const info = await stat(path);
  if (!info.isDirectory()) {
    if (info.size > LARGEST_FILE_BYTES) throw new Error(TOO_LARGE);
    yield { name: path, text: decodeText(await readFile(path)) };
    return;
  }
  const entries = await readdir(path, { withFileTypes: true });
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const wanted = entry.isDirectory() ? entry.name !== 'node_modules' : /\.(json|ya?ml)$/i.test(entry.name);
    if (wanted && !entry.name.startsWith('.')) yield* readPath(join(path, entry.name));
  }
}

/** Each path is a file, a folder, or `-` for standard input. */
export async function* readFiles(paths: string[]): AsyncGenerator<TextFile> {
  for (const path of paths) {
    try {
      if (path === '-') yield await readStandardInput();
      else yield* readPath(path);
    } catch (cause) {
      const name = (cause as NodeJS.ErrnoException).path ?? path;
      throw new ProbedeckError('bad-source', `Cannot read ${name}: ${describeFileError(cause)}.`, { cause });
    }
  }
}
