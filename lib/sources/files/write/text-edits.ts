import { crc32 } from 'node:zlib';
import { diffArrays } from 'diff';
import { applySplices, type Splice } from '../../../formats/format';
import { newlineAt } from '../../../formats/hcl/layout';
import type { TextEdit } from '../../../model/files/text-edit';
import type { ManifestFile } from '../read/manifest-file';

/**
 * A piece is a line with the break before it, but for a comment at its end and the members of a `{}` or `[]`.
 * Those are pieces of their own, so that two edits of one line do not clash.
 */
const BETWEEN_PIECES = /(?=\r\n|(?<!\r)\n|[,\]}])|(?<=[,[{])|(?<=\S)(?=[ \t]+(?:#|\/\/))/;
const TRAILING_COMMENT = /^[ \t]+(#|\/\/)/;
/** Comparing takes time by the square of this. An object that differs more has been rewritten. */
const MAX_DIFFERENCES = 5000;

/** The characters of a file that hold the edited object. */
export type Region = Pick<Splice, 'start' | 'end'>;

const NOT_RESTORED =
  'The old values are restored, but not their comments or formatting, because the edited lines have changed since.';

export function wholeOf({ text }: { text: string }): Region {
  return { start: 0, end: text.length };
}

function piecesIn(text: string, { start, end }: Region): string[] {
  return text.slice(start, end).split(BETWEEN_PIECES);
}

/** Ignores line ends and alignment, which tools change, and too short to give a value away. */
function checksumOf(piece: string): number {
  return crc32(piece.replace(/\r|(?<=\S)[ \t]+/g, '')) & 0xffff;
}

/** `region` is that of the file before the edit. */
export function textEditOf(before: ManifestFile, after: ManifestFile, region: Region): TextEdit {
  const pieces = piecesIn(after.text, { ...region, end: region.end + after.text.length - before.text.length });
  const hunks: TextEdit['hunks'] = [];
  let at = 0;
  for (const { added, removed, count, value } of diffArrays(piecesIn(before.text, region), pieces)) {
    const last = hunks.at(-1);
    const hunk = last && last.at + last.count === at ? last : { at, count: 0, replaced: '' };
    if (hunk !== last && (added || removed)) hunks.push(hunk);
    if (added) hunk.count += count;
    if (removed) hunk.replaced += value.join('');
    else at += count;
  }
  return { path: before.path, newline: newlineAt(after.text, 0), checksums: pieces.map(checksumOf), hunks };
}

/** For an undo that could not use these. An edit that only added text has none to lose. */
export function warningsWithout(edits: TextEdit[]): string[] {
  return edits.some(({ hunks }) => hunks.some(({ replaced }) => replaced.trim())) ? [NOT_RESTORED] : [];
}

/** Where each of the old pieces is now, or null for one that is gone. */
function placesOf(checksums: number[], pieces: string[]): (number | null)[] | undefined {
  let next = 0;
  return diffArrays(checksums, pieces.map(checksumOf), { maxEditLength: MAX_DIFFERENCES })?.flatMap(
    ({ added, removed, value }) => {
      const places = value.map(() => (removed ? null : next++));
      return added ? [] : places;
    },
  );
}

/** Where what stood before an old piece belongs now: counted from the nearest piece that is left, above or below. */
function gapsAt(at: number, places: (number | null)[], total: number): { fromAbove: number; fromBelow: number } {
  const above = places.findLastIndex((place, index) => index < at && place !== null);
  const found = places.findIndex((place, index) => index >= at && place !== null);
  const below = found < 0 ? places.length : found;
  const [first, last] = [(places[above] ?? -1) + 1, places[below] ?? total];
  return { fromAbove: Math.min(first + at - above - 1, last), fromBelow: Math.max(last - (below - at), first) };
}

/**
 * The file's text with the edit undone and all else kept, in the one or two ways that may be right.
 * None where the edit's own text is gone. The caller must check how they read.
 */
export function textsWithout({ newline, checksums, hunks }: TextEdit, text: string, region: Region): string[] {
  const pieces = piecesIn(text, region);
  const places = placesOf(checksums, pieces);
  if (!places || hunks.some(({ at, count }) => places.slice(at, at + count).includes(null))) return [];
  const known = new Set(places);
  // The whole file may have been given other line ends.
  const present = newlineAt(text, 0);
  const asHere = (old: string): string => (present === newline ? old : old.replace(/\r?\n/g, present));

  const texts = (['fromBelow', 'fromAbove'] as const).map((side) => {
    const restored = [...pieces, ''];
    const inserted = new Map<number, string>();
    for (const { at, count, replaced } of hunks) {
      const own = places.slice(at, at + count).filter((place) => place !== null);
      for (const place of own) {
        restored[place] = '';
        // Someone's comment on a line that goes would end up on the line above.
        if (!replaced && !known.has(place + 1) && TRAILING_COMMENT.test(pieces[place + 1] ?? ''))
          restored[place + 1] = '';
      }
      const place = own[0] ?? gapsAt(at, places, pieces.length)[side];
      inserted.set(place, (inserted.get(place) ?? '') + asHere(replaced));
    }
    const own = restored.map((piece, place) => (inserted.get(place) ?? '') + piece).join('');
    return applySplices(text, [{ ...region, text: own }]);
  });
  return [...new Set(texts)];
}
