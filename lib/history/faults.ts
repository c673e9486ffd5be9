import { dirname } from 'node:path';
import { messageOf } from '../model/api/errors';

/** What can be wrong with the file. The first two do not pass by themselves. */
export type Fault = 'damaged' | 'newer' | 'full' | 'busy' | 'unwritable';

export class Unusable extends Error {
  readonly fault: Fault;

  constructor(fault: Fault) {
    super(fault);
    this.fault = fault;
  }
}

const BY_CODE: [RegExp, Fault][] = [
  [/^SQLITE_(CORRUPT|NOTADB)/, 'damaged'],
  // A quota, or a limit on a file's size, is a failed write to SQLite.
  [/^(SQLITE_FULL|SQLITE_IOERR_(WRITE|SHMSIZE)|ENOSPC|EDQUOT)/, 'full'],
  [/^SQLITE_(BUSY|PROTOCOL)/, 'busy'],
  [/^SQLITE_(IOERR|READONLY|CANTOPEN|PERM)/, 'unwritable'],
];

/** Null for an error that says nothing about the file. */
export function faultOf(error: unknown): Fault | null {
  if (error instanceof Unusable) return error.fault;
  // SQLite does not notice damage within a value, and many values are JSON.
  if (error instanceof SyntaxError) return 'damaged';
  const { code = '' } = error as NodeJS.ErrnoException;
  return BY_CODE.find(([pattern]) => pattern.test(code))?.[1] ?? null;
}

export function isLasting(fault: Fault): boolean {
  return fault === 'damaged' || fault === 'newer';
}

export function describeFault(fault: Fault, path: string, cause: unknown): string {
  const lead = 'Nothing can be recorded, so no new change is made';
  const elsewhere = 'restart with another --data-dir';
  switch (fault) {
    case 'damaged':
      return `${lead}: ${path} is damaged. It is left as it is, and earlier changes are not shown. Stop Probedeck and move its folder aside, or ${elsewhere}.`;
    case 'newer':
      return `${lead}: a newer Probedeck wrote ${path}. It is left as it is, and earlier changes are not shown. Upgrade, or ${elsewhere}.`;
    case 'full':
      return `${lead}: there is no room for ${path}. Free some space on its disk, and changes work again.`;
    case 'busy':
      return `${lead}: another program keeps ${path} locked. Close that program, and changes work again.`;
    case 'unwritable':
      return `${lead}: ${path} cannot be used (${messageOf(cause)}). Make ${dirname(path)} and its files writable and restart, or name another folder with --data-dir.`;
  }
}
