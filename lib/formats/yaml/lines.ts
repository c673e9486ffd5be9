export interface TextRange {
  start: number;
  end: number;
}

const LINE_BREAK = /\r\n?|\n/g;

function isBreak(character: string | undefined): boolean {
  return character === '\n' || character === '\r';
}

export function lineStart(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && !isBreak(text[start - 1])) start--;
  return start;
}

/** Just before the line's break. */
export function lineEnd(text: string, offset: number): number {
  let end = offset;
  while (end < text.length && !isBreak(text[end])) end++;
  return end;
}

export function columnOf(text: string, offset: number): number {
  return offset - lineStart(text, offset);
}

/** The white space before the offset, or null if it is not the first thing on its line. */
export function indentAt(text: string, offset: number): string | null {
  let start = offset;
  while (text[start - 1] === ' ' || text[start - 1] === '\t') start--;
  return start === 0 || isBreak(text[start - 1]) ? text.slice(start, offset) : null;
}

/** The break that ends just before `start`, which begins a line. */
export function breakBefore(text: string, start: number): string {
  return text.endsWith('\r\n', start) ? '\r\n' : (text[start - 1] ?? '');
}

/** The break that ends this line, or for a last line the one before. A file may mix them. */
export function breakNear(text: string, offset: number): string {
  const end = lineEnd(text, offset);
  if (end === text.length) return breakBefore(text, lineStart(text, offset)) || '\n';
  return text.startsWith('\r\n', end) ? '\r\n' : text.charAt(end);
}

/** Turns offsets into line numbers. The text is not scanned until the first is asked for. */
export function lineFinder(text: string): (offset: number) => number {
  let breaks: number[] | undefined;
  return (offset) => {
    breaks ??= Array.from(text.matchAll(LINE_BREAK), ({ index }) => index);
    let [low, high] = [0, breaks.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((breaks[middle] ?? Infinity) < offset) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  };
}
