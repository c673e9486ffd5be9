import { diffLines } from 'diff';
import type { Splice } from '../../formats/format';
import { isProbedeckError, ProbedeckError } from '../../model/api/errors';
import { diffOf, type FileDiff } from '../../sources/files/diff/file-diff';
import type { ManifestFile } from '../../sources/files/read/manifest-file';
import { replaceFiles, whyUnwritable, type Rewrite } from '../../sources/files/write/write-file';

export interface EditedFile {
  file: string;
  /** How many probes and health checks were changed in it, and how many of those are new. */
  probes: number;
  added: number;
  /** A file that was written has none. */
  diff: FileDiff | null;
}

export interface FileEdit extends Rewrite, Pick<EditedFile, 'probes' | 'added'> {
  /** Where they are known, a diff is made from them, which is much quicker for a large file. */
  splices?: Splice[];
}

function splicesBetween(before: string, after: string): Splice[] {
  let at = 0;
  return diffLines(before, after).flatMap(({ added, removed, value }) => {
    const start = at;
    if (!added) at += value.length;
    return added || removed ? { start, end: at, text: added ? value : '' } : [];
  });
}

/** The edits of one command, which are written all together or not at all. */
export class PendingEdits {
  /** What could not be read or edited. */
  readonly problems: string[] = [];
  /** For charts that have no key for a change. */
  readonly patches: { subject: string; text: string }[] = [];
  readonly #edits = new Map<string, FileEdit>();
  readonly #write: boolean;

  constructor({ write }: { write: boolean }) {
    this.#write = write;
  }

  /** The file with the edits so far. */
  current(file: ManifestFile): ManifestFile {
    return this.#edits.get(file.path)?.after ?? file;
  }

  get texts(): Map<string, string> {
    return new Map([...this.#edits].map(([path, { after }]) => [path, after.text]));
  }

  /** Takes all of them, or throws for a file that would have to be written and cannot be. */
  async add(edits: readonly FileEdit[]): Promise<void> {
    for (const { before } of this.#write ? edits : []) {
      const reason = before.locked ?? (await whyUnwritable(before));
      if (reason) throw new ProbedeckError('locked', reason);
    }
    for (const edit of edits) {
      const earlier = this.#edits.get(edit.before.path);
      const together = earlier && {
        before: earlier.before,
        after: edit.after,
        probes: earlier.probes + edit.probes,
        added: earlier.added + edit.added,
      };
      this.#edits.set(edit.before.path, together ?? edit);
    }
  }

  /** Records why an edit was refused. Any other error is thrown again. */
  refuse(error: unknown, subject?: string): void {
    if (!isProbedeckError(error)) throw error;
    this.problems.push(subject ? `Cannot change ${subject}. ${error.message}` : error.message);
  }

  /** Writes the files, or makes their diffs. */
  async finish(): Promise<EditedFile[]> {
    const edits = [...this.#edits.values()].filter(({ before, after }) => before.text !== after.text);
    if (this.#write) await replaceFiles(edits);
    return edits.map(({ before, after, splices, probes, added }) => ({
      file: before.name,
      probes,
      added,
      diff: this.#write ? null : diffOf(before, after, splices ?? splicesBetween(before.text, after.text)),
    }));
  }
}
