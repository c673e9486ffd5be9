import { dirname } from 'node:path';
import { messageOf } from '../model/api/errors';

/** What can be wrong with the file. The first two are permanent. */
export type StorageProblem = 'damaged' | 'newer' | 'full' | 'busy' | 'unwritable';

export class UnusableFileError extends Error {
  readonly problem: StorageProblem;

  constructor(problem: StorageProblem) {
    super(problem);
    this.problem = problem;
  }
}

/** From https://sqlite.org/rescode.html. The lowest byte of an extended code is its primary code. */
export const SQLITE = {
  PERM: 3,
  BUSY: 5,
  READONLY: 8,
  IOERR: 10,
  CORRUPT: 11,
  FULL: 13,
  CANTOPEN: 14,
  PROTOCOL: 15,
  NOTADB: 26,
  READONLY_ROLLBACK: 776,
  IOERR_WRITE: 778,
  IOERR_SHMSIZE: 4874,
} as const;

const BY_CODE: [codes: (number | string)[], StorageProblem][] = [
  [[SQLITE.CORRUPT, SQLITE.NOTADB], 'damaged'],
  // SQLite reports a quota, or a limit on a file's size, as a failed write.
  [[SQLITE.FULL, SQLITE.IOERR_WRITE, SQLITE.IOERR_SHMSIZE, 'ENOSPC', 'EDQUOT'], 'full'],
  [[SQLITE.BUSY, SQLITE.PROTOCOL], 'busy'],
  [[SQLITE.IOERR, SQLITE.READONLY, SQLITE.CANTOPEN, SQLITE.PERM], 'unwritable'],
];

/** SQLite's extended result code, or 0 for any other error. */
export function resultCodeOf(error: unknown): number {
  return (error as { errcode?: number }).errcode ?? 0;
}

/** Null for an error that says nothing about the file. */
export function storageProblemOf(error: unknown): StorageProblem | null {
  if (error instanceof UnusableFileError) return error.problem;
  // SQLite does not notice damage within a value, and many values are JSON.
  if (error instanceof SyntaxError) return 'damaged';
  const own = [resultCodeOf(error), resultCodeOf(error) & 0xff, (error as NodeJS.ErrnoException).code];
  return BY_CODE.find(([codes]) => codes.some((code) => own.includes(code)))?.[1] ?? null;
}

export function isPermanent(problem: StorageProblem): boolean {
  return problem === 'damaged' || problem === 'newer';
}

export function describeStorageProblem(problem: StorageProblem, path: string, cause: unknown): string {
  const lead = 'Nothing can be recorded, so no new change is made';
  const untouched = 'The file is left as it is, and earlier changes are not shown.';
  const elsewhere = 'restart with another --data-dir';
  switch (problem) {
    case 'damaged':
      return `${lead}: ${path} is damaged. ${untouched} Stop Probedeck and rename the folder, or ${elsewhere}.`;
    case 'newer':
      return `${lead}: a newer Probedeck wrote ${path}. ${untouched} Upgrade, or ${elsewhere}.`;
    case 'full':
      return `${lead}: there is no disk space for ${path}. Free some space on its disk to allow changes again.`;
    case 'busy':
      return `${lead}: another program keeps ${path} locked. Close that program to allow changes again.`;
    case 'unwritable':
      return `${lead}: ${path} cannot be used (${messageOf(cause)}). Make ${dirname(path)} and its files writable and restart, or set another folder with --data-dir.`;
  }
}
