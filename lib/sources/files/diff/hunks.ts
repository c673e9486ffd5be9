import { applySplices, type Splice } from '../../../formats/format';

/** Fewer, and `git apply` wants a flag. More, and a diff shows unrelated lines, such as env values. */
const CONTEXT = 1;

export interface Hunk {
  oldStart: number;
  newStart: number;
  /** Each with its line break, if it has one. */
  lines: { sign: ' ' | '-' | '+'; text: string }[];
}

/** The old lines from `from` up to `to` give way to `lines`. */
interface Replacement {
  from: number;
  to: number;
  lines: string[];
}

/** As patch and Git count them, for whom a carriage return is part of the line. */
function linesOf(text: string): string[] {
  return text === '' ? [] : text.split(/(?<=\n)/);
}

function trimmed(old: string[], from: number, to: number, lines: string[]): Replacement {
  let [head, tail] = [0, 0];
  const most = Math.min(to - from, lines.length);
  while (head < most && old[from + head] === lines[head]) head++;
  while (head + tail < most && old[to - 1 - tail] === lines.at(-1 - tail)) tail++;
  return { from: from + head, to: to - tail, lines: lines.slice(head, lines.length - tail) };
}

function replacementsOf(old: string[], splices: readonly Splice[]): Replacement[] {
  const groups: { from: number; to: number; offset: number; splices: Splice[] }[] = [];
  let [line, offset] = [0, 0];
  const seek = (target: number): void => {
    for (; line < old.length - 1 && offset + (old[line]?.length ?? 0) <= target; line++)
      offset += old[line]?.length ?? 0;
  };
  for (const { start, end, text } of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    seek(start);
    const last = groups.at(-1);
    const group = last && line < last.to ? last : { from: line, to: line, offset, splices: [] };
    if (group !== last) groups.push(group);
    seek(end);
    group.to = line + 1;
    group.splices.push({ start: start - group.offset, end: end - group.offset, text });
  }
  return groups.map(({ from, to, splices: own }) =>
    trimmed(old, from, to, linesOf(applySplices(old.slice(from, to).join(''), own))),
  );
}

/** Made from the splices, since the `diff` library's time grows with the square of the number of changed lines. */
export function hunksOf(text: string, splices: readonly Splice[]): Hunk[] {
  const old = linesOf(text);
  const replacements = replacementsOf(old, splices);
  const hunks: Hunk[] = [];
  const add = (sign: ' ' | '-' | '+', lines: string[]): void => {
    for (const line of lines) hunks.at(-1)?.lines.push({ sign, text: line });
  };
  let [shown, growth] = [0, 0];
  for (const [index, { from, to, lines }] of replacements.entries()) {
    const start = Math.max(shown, from - CONTEXT);
    if (index === 0 || start > shown) hunks.push({ oldStart: start + 1, newStart: start + growth + 1, lines: [] });
    shown = Math.min(to + CONTEXT, replacements[index + 1]?.from ?? old.length);
    add(' ', old.slice(start, from));
    add('-', old.slice(from, to));
    add('+', lines);
    add(' ', old.slice(to, shown));
    growth += lines.length - (to - from);
  }
  return hunks;
}
