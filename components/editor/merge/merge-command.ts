import { diffArrays } from 'diff';
import { sumOf } from '@/lib/model/text/format';
import { shellQuote } from '@/lib/model/text/shell';
import { mergeWhole, type ChooseSide, type MergeSide, type Versions } from './three-way';

/** One side put `words` in place of the base's arguments from `start` up to `end`. */
interface Hunk {
  side: MergeSide;
  start: number;
  end: number;
  words: string[];
}

/** Hunks that overlap, and so must be resolved together. */
interface Region {
  start: number;
  end: number;
  hunks: Hunk[];
}

function resizes({ start, end, words }: Hunk): boolean {
  return words.length !== end - start;
}

function byArgument(base: string[], { side, start, words }: Hunk): Hunk[] {
  return words.flatMap((word, offset) => {
    const at = start + offset;
    return word === base[at] ? [] : { side, start: at, end: at + 1, words: [word] };
  });
}

function hunksOf(base: string[], edited: string[], side: MergeSide): Hunk[] {
  const hunks: Hunk[] = [];
  let at = 0;
  for (const { value, added, removed } of diffArrays(base, edited)) {
    const end = added ? at : at + value.length;
    if (added || removed) {
      const begun = hunks.at(-1)?.end === at ? hunks.pop() : undefined;
      hunks.push({ side, start: begun?.start ?? at, end, words: [...(begun?.words ?? []), ...(added ? value : [])] });
    }
    at = end;
  }
  // To a diff, `1 2` → `2 3` leaves the 2 alone, though both arguments were typed over.
  const typedOver = byArgument(base, { side, start: 0, end: base.length, words: edited });
  const size = sumOf(hunks.map(({ start, end, words }) => Math.max(end - start, words.length)));
  if (edited.length === base.length && typedOver.length <= size) return typedOver;
  return hunks.flatMap((hunk) => (resizes(hunk) ? hunk : byArgument(base, hunk)));
}

/** Neighbouring arguments are separate things, but where both sides add or remove at one spot, the order is unknown. */
function regionsOf(hunks: Hunk[]): Region[] {
  const regions: Region[] = [];
  for (const hunk of hunks.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    const last = regions.at(-1);
    const adjoins = resizes(hunk) && last?.hunks.some((other) => other.end === hunk.start && resizes(other));
    if (last && (hunk.start < last.end || adjoins)) {
      last.end = Math.max(last.end, hunk.end);
      last.hunks.push(hunk);
    } else regions.push({ start: hunk.start, end: hunk.end, hunks: [hunk] });
  }
  return regions;
}

function replaceIn(words: string[], hunks: Omit<Hunk, 'side'>[], offset = 0): string[] {
  return hunks.reduceRight(
    (result, hunk) => result.toSpliced(hunk.start - offset, hunk.end - hunk.start, ...hunk.words),
    words,
  );
}

/** As the form counts them: the program, and then its arguments from 1. */
function subjectOf({ start, end }: Region): string {
  if (start === 0) return end === 1 ? 'Program' : 'Start of the command';
  if (start === end) return `New arguments after ${start === 1 ? 'the program' : `argument ${start - 1}`}`;
  return end - start === 1 ? `Argument ${start}` : `Arguments ${start} to ${end - 1}`;
}

export function mergeCommand({ base, mine, theirs }: Versions<string[]>, ask: ChooseSide): string[] {
  const regions = regionsOf([...hunksOf(base, mine, 'mine'), ...hunksOf(base, theirs, 'theirs')]);
  const merged = regions.map((region) => {
    const before = base.slice(region.start, region.end);
    const editedBy = (side: MergeSide): string[] =>
      replaceIn(
        before,
        region.hunks.filter((hunk) => hunk.side === side),
        region.start,
      );
    const versions = { base: before, mine: editedBy('mine'), theirs: editedBy('theirs') };
    const show = (words: string[]): string | null => words.map(shellQuote).join(' ') || null;
    return { ...region, words: mergeWhole(subjectOf(region), versions, show, ask) };
  });
  return replaceIn(base, merged);
}
