import { randomBytes } from 'node:crypto';
import { access, constants, open, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isProbedeckError, ProbedeckError } from '../../../model/api/errors';
import { describeFileError } from '../../text';
import { readBytes, type ManifestFile } from '../read/manifest-file';

const ANY_WRITE_BIT = 0o222;

/** A rename would replace a read-only file too, so its mode is honoured here. */
export async function whyUnwritable({ name, path, isOutside }: ManifestFile): Promise<string | null> {
  if (isOutside) return `A link leads from ${name} to ${path}, outside the checkout. To edit it, name it with -f.`;
  try {
    if (((await stat(path)).mode & ANY_WRITE_BIT) === 0) return `${name} is marked read-only.`;
    await Promise.all([access(path, constants.W_OK), access(dirname(path), constants.W_OK)]);
    return null;
  } catch (error) {
    return `Cannot write ${name}: ${describeFileError(error)}.`;
  }
}

async function expectUnchanged(file: ManifestFile): Promise<void> {
  const present = await readBytes(file).catch(() => null);
  if (present?.equals(file.bytes)) return;
  throw new ProbedeckError(
    'conflict',
    `${file.name} changed on disk since it was read, so it was not written. Try again.`,
  );
}

/** All that can be known of a write without making it. */
export async function expectWritable(file: ManifestFile): Promise<void> {
  await expectUnchanged(file);
  const unwritable = await whyUnwritable(file);
  if (unwritable) throw new ProbedeckError('forbidden', unwritable);
}

async function writeLike(original: string, path: string, bytes: Buffer): Promise<void> {
  const { mode, uid, gid } = await stat(original);
  const handle = await open(path, 'wx', 0o600);
  try {
    await handle.writeFile(bytes);
    // Only root may give a file away, and anyone else's edit is theirs, as with an editor.
    await handle.chown(uid, gid).catch(() => {});
    await handle.chmod(mode);
    await handle.sync();
  } finally {
    await handle.close();
  }
}

/** All or nothing, and only if the file is still as it was read. */
export async function replaceFile(file: ManifestFile, bytes: Buffer): Promise<void> {
  const temporary = join(dirname(file.path), `.probedeck-${randomBytes(6).toString('hex')}.tmp`);
  try {
    await expectWritable(file);
    await writeLike(file.path, temporary, bytes);
    // Again, since a sync can take a while.
    await expectUnchanged(file);
    await rename(temporary, file.path);
  } catch (cause) {
    await rm(temporary, { force: true }).catch(() => {});
    if (isProbedeckError(cause)) throw cause;
    throw new ProbedeckError('storage', `Cannot write ${file.name}: ${describeFileError(cause)}.`, { cause });
  }
}

/** A file as it is, and as it is to be. */
export interface Rewrite {
  before: ManifestFile;
  after: ManifestFile;
}

/** If one cannot be written, those before it are put back. */
export async function replaceFiles([rewrite, ...rest]: readonly Rewrite[]): Promise<void> {
  if (!rewrite) return;
  const { before, after } = rewrite;
  await replaceFile(before, after.bytes);
  try {
    await replaceFiles(rest);
  } catch (error) {
    await replaceFile(after, before.bytes);
    throw error;
  }
}
