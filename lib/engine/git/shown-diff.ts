import { formatPatch, structuredPatch, type StructuredPatchHunk } from 'diff';
import { masked } from '../../formats/export/secret-placeholders';
import type { FileDiff } from '../../model/api/git';
import { maskText } from '../../model/masking/masking';
import { MASKED } from '../../model/masking/placeholder';
import { visible } from '../../model/text/visible';

// A file may hold secrets, env values and other teams' settings right beside an edit, under keys of any name. So a
// line of context is shown only if the edited objects themselves tell all that it says.

const CONTEXT = 3;
const WORD = /[\p{L}\p{N}]+/gu;
const BARE_KEY = /^[\s-]*\w[\w./-]*:\s*$/;
/** Several values on one line, or perhaps an env variable's. */
const MAY_HOLD_MORE = /^[^#,{[]*[,{[]|\bvalue"?:/;
/** A value, and not a key, in YAML's flow style or in JSON. */
const SCALAR = /"(?:[^"\\]|\\.)*"(?:\s*:)?|'[^']*'(?:\s*:)?|[^\s"'{}[\],](?:[^{}[\],:]|:(?!\s|$))*:?/g;
/** The fields of an object whose strings may be shown, with all that is under them. */
const OPEN_FIELD = /Probe$|^(?:resources|ports|image|labels|selector|apiVersion|kind|name|namespace)$/;

interface FileChange {
  path: string;
  before: string;
  after: string;
}

export interface ShownDiff {
  files: FileDiff[];
  /** For `git apply --unidiff-zero`. Null where a changed line is masked. */
  patch: string | null;
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(WORD) ?? [];
}

function wordsIn(value: unknown, isOpen: boolean): string[] {
  if (typeof value !== 'object' || value === null)
    return isOpen || typeof value !== 'string' ? wordsOf(String(value)) : [];
  return Object.entries(value).flatMap(([key, inner]) => [
    ...(Array.isArray(value) ? [] : wordsOf(`${key} ${key.replace(/Probe$/, '')}`)),
    ...wordsIn(inner, isOpen || OPEN_FIELD.test(key)),
  ]);
}

function isChanged(line: string): boolean {
  return /^[+-]/.test(line);
}

/** Cuts a hunk without context out of the old lines, with as much around it as may be shown. */
function withContext(
  hunks: StructuredPatchHunk[],
  old: string[],
  mayShow: (line: string) => boolean,
): StructuredPatchHunk[] {
  const joined: StructuredPatchHunk[] = [];
  const context = (from: number, to: number): string[] => old.slice(from, to).map((line) => ` ${line}`);
  const isShown = (at: number): boolean => old[at] !== undefined && mayShow(old[at]);
  let shownTo = 0;
  for (const [index, hunk] of hunks.entries()) {
    const [start, end] = [hunk.oldStart - 1, hunk.oldStart - 1 + hunk.oldLines];
    let [from, to] = [start, end];
    while (from > Math.max(shownTo, start - CONTEXT) && isShown(from - 1)) from--;
    while (to < Math.min(end + CONTEXT, (hunks[index + 1]?.oldStart ?? Infinity) - 1) && isShown(to)) to++;
    if (index === 0 || from > shownTo)
      joined.push({
        oldStart: from + 1,
        newStart: hunk.newStart - (start - from),
        oldLines: 0,
        newLines: 0,
        lines: [],
      });
    joined.at(-1)?.lines.push(...context(from, start), ...hunk.lines, ...context(end, to));
    shownTo = to;
  }
  return joined.map((hunk) => ({
    ...hunk,
    oldLines: hunk.lines.filter((line) => /^[ -]/.test(line)).length,
    newLines: hunk.lines.filter((line) => /^[ +]/.test(line)).length,
  }));
}

/** `objects` are the edited ones, before and after. With `ownsFiles`, keys are shown too, which may name others. */
export function shownDiff(changes: FileChange[], objects: object[], { ownsFiles }: { ownsFiles: boolean }): ShownDiff {
  const known = new Set(wordsIn(masked(objects), false));
  const isKnown = (text: string): boolean => wordsOf(text).every((word) => known.has(word));
  const mask = (line: string): string => {
    const hide = (scalar: string): string => (scalar.endsWith(':') || isKnown(scalar) ? scalar : MASKED);
    return maskText(MAY_HOLD_MORE.test(line) ? line.replace(SCALAR, hide) : line);
  };
  const mayShow = (line: string): boolean =>
    (isKnown(line) || (ownsFiles && BARE_KEY.test(line))) && mask(line) === line;

  const patches = changes.map(({ path, before, after }) => {
    const patch = structuredPatch(`a/${path}`, `b/${path}`, before, after, undefined, undefined, { context: 0 });
    // A last line without a line break is left out, since it would need a marker.
    const hunks = withContext(patch.hunks, before.split('\n').slice(0, -1), mayShow);
    return { path, patch: { ...patch, hunks, isGit: true } };
  });
  const changed = patches.flatMap(({ patch }) => patch.hunks.flatMap(({ lines }) => lines.filter(isChanged)));
  const isWhole = changed.every((line) => mask(line.slice(1)) === line.slice(1));
  const show = (line: string): string => line[0] + visible(mask(line.slice(1).replace(/^\ufeff|\r$/g, '')));
  return {
    files: patches.map(({ path, patch }) => ({
      path,
      lines: patch.hunks.flatMap(({ newStart, lines }) => [
        `@@ line ${newStart}`,
        ...lines.filter((line) => !line.startsWith('\\')).map(show),
      ]),
    })),
    patch: isWhole ? formatPatch(patches.map(({ patch }) => patch)) : null,
  };
}
