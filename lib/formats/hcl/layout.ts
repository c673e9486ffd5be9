import type { HclRange } from './tree';

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** The offset past whatever a sticky pattern matches there. */
export function skip(text: string, offset: number, pattern: RegExp): number {
  pattern.lastIndex = offset;
  return offset + (pattern.exec(text)?.[0].length ?? 0);
}

/** The offset before the spaces and tabs that end there. */
export function skipBack(text: string, offset: number): number {
  let start = offset;
  while (text[start - 1] === ' ' || text[start - 1] === '\t') start--;
  return start;
}

export function indentAt(text: string, offset: number): string {
  const start = lineStart(text, offset);
  return text.slice(start, skip(text, start, /[ \t]*/y));
}

export function startsItsLine(text: string, offset: number): boolean {
  return skipBack(text, offset) === lineStart(text, offset);
}

/** Where the line ends, if no more than a comma and comments follow the offset on it. */
export function endOfLineAfter(text: string, offset: number): number | null {
  const pastComments = skip(text, offset, /(?:[ \t,]|\/\*(?:(?!\*\/)[^\n])*\*\/)*/y);
  const end = skip(text, pastComments, /(?:#|\/\/)[^\r\n]*/y);
  return end === text.length || text[end] === '\n' || text[end] === '\r' ? end : null;
}

/** The line end in use at the offset. */
export function newlineAt(text: string, offset: number): string {
  const next = text.indexOf('\n', offset);
  return text[(next === -1 ? text.lastIndexOf('\n') : next) - 1] === '\r' ? '\r\n' : '\n';
}

/** One step of indentation: that from a holder to its members, or else the file's first. */
export function indentUnit(text: string, holder: HclRange, member?: HclRange): string {
  const [outer, inner] = [indentAt(text, holder.start), indentAt(text, (member ?? holder).start)];
  if (inner.length > outer.length && inner.startsWith(outer)) return inner.slice(outer.length);
  return /[{[]\r?\n([ \t]+)\S/.exec(text)?.[1] ?? '  ';
}
