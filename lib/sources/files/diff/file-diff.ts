import { relative, sep } from 'node:path';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { formatPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Splice } from '../../../formats/format';
import { hunksOf } from './hunks';
import { lineMasker } from './line-masker';
import type { ManifestFile } from '../read/manifest-file';

/** All but a tab, and the carriage return that ends a line. */
const UNPRINTABLE = /(?!\t|\r$)[\p{Cc}\p{Bidi_Control}]/gu;
const BYTE_ORDER_MARK = '\ufeff';

export interface FileDiff {
  text: string;
  /** Why it cannot be applied as it is, as a clause. */
  whyNotApplicable: string | null;
}

/** From the working folder, or for a file outside that from the root, since neither tool follows `..` or a link. */
function pathInDiff({ path, stamp }: ManifestFile): string {
  if (stamp === null) return 'stdin';
  const inside = relative(process.cwd(), path).split(sep);
  return (inside[0] === '..' ? path.split(sep).slice(1) : inside).join('/');
}

/** A unified diff that is safe to print. `edited` is the file after the splices. */
export function diffOf(file: ManifestFile, edited: ManifestFile, splices: readonly Splice[]): FileDiff {
  const mask = lineMasker(edited);
  const mark = getBOMEncoding(file.bytes);
  let whyNotApplicable = mark?.startsWith('utf-16') ? 'the file is UTF-16, and the diff is not' : null;
  const show = (line: string, above?: string): string => {
    const masked = mask(line, above);
    const shown = masked.replace(UNPRINTABLE, '\ufffd');
    if (masked !== line) whyNotApplicable ??= 'an env value or a secret in it is masked';
    if (shown !== masked) whyNotApplicable ??= 'control characters in it are replaced';
    return shown;
  };
  const hunks = hunksOf(file.text, splices).map(({ oldStart, newStart, lines }) => {
    const firsts = [lines.find(({ sign }) => sign !== '+'), lines.find(({ sign }) => sign !== '-')];
    return {
      oldStart,
      newStart,
      oldLines: lines.filter(({ sign }) => sign !== '+').length,
      newLines: lines.filter(({ sign }) => sign !== '-').length,
      lines: lines.flatMap((line, index) => {
        const above = lines.slice(0, index).findLast(({ sign }) => sign === ' ' || sign === line.sign)?.text;
        const start = line.sign + (oldStart === 1 && mark === 'utf-8' && firsts.includes(line) ? BYTE_ORDER_MARK : '');
        if (line.text.endsWith('\n')) return start + show(line.text.slice(0, -1), above);
        return [start + show(line.text, above), '\\ No newline at end of file'];
      }),
    };
  });
  const path = pathInDiff(file);
  // A tab after it tells patch where a name with a space in it ends.
  const header = path.includes(' ') ? ' ' : undefined;
  const patch = { oldFileName: `a/${path}`, newFileName: `b/${path}`, oldHeader: header, newHeader: header, hunks };
  return { text: formatPatch(patch, FILE_HEADERS_ONLY), whyNotApplicable };
}
