export type TextRange = readonly [start: number, end: number];

/** In order, with those that touch or overlap made one. */
export function mergeRanges(spans: TextRange[]): TextRange[] {
  const merged: TextRange[] = [];
  for (const span of spans.toSorted((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && span[0] <= last[1]) merged[merged.length - 1] = [last[0], Math.max(last[1], span[1])];
    else merged.push(span);
  }
  return merged;
}

/** Takes merged spans. */
export function replaceRanges(text: string, spans: TextRange[], replace: (part: string) => string): string {
  const pieces = spans.map(
    ([start, end], index) => replace(text.slice(start, end)) + text.slice(end, spans[index + 1]?.[0]),
  );
  return text.slice(0, spans[0]?.[0]) + pieces.join('');
}

/** Not matchAll, whose copy of the pattern costs more than a search of most texts. */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}

/** Where the first group of each match is. The pattern has the flags d and g. */
export function capturesOf(pattern: RegExp, text: string): TextRange[] {
  return matchesOf(pattern, text).flatMap(({ indices }) => (indices?.[1] ? [indices[1]] : []));
}
