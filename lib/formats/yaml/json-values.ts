import { YamlError } from './yaml-error';
import { MAX_NESTING, TOO_DEEP } from './limits';
import type { TextRange } from './lines';

const UNCLOSED = 'the object that starts here is not closed, so the text may be truncated';

// A dump can be hundreds of megabytes. JSON.parse reads it many times faster than a YAML parser, and gives no positions.

function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let escapes = 0;
    while (text[at - 1 - escapes] === '\\') escapes++;
    if (escapes % 2 === 0) return at;
  }
  return text.length;
}

/** The outermost objects and arrays in a span of JSON. */
export function collectionsIn(text: string, { start, end }: TextRange): TextRange[] {
  const spans: TextRange[] = [];
  let [depth, opened] = [0, 0];
  for (let at = start; at < end; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at);
    else if (character === '{' || character === '[') {
      if (depth++ === 0) opened = at;
      if (depth > MAX_NESTING) throw new YamlError(at, TOO_DEEP);
    } else if ((character === '}' || character === ']') && --depth === 0) spans.push({ start: opened, end: at + 1 });
  }
  return spans;
}

export interface JsonValue extends TextRange {
  value: unknown;
}

/** One value, or several as `jq '.items[]'` leaves them. Null if the span is not JSON, though it may be YAML. */
export function jsonValuesIn(text: string, span: TextRange): JsonValue[] | null {
  if (!/^\s*[{[]/.test(text.slice(span.start, span.end))) return null;
  const spans = collectionsIn(text, span);
  const gaps = [...spans, { start: span.end }].map(({ start }, index) =>
    text.slice(spans[index - 1]?.end ?? span.start, start),
  );
  const rest = gaps.pop()?.trimStart() ?? '';
  const isUnclosed = spans.length > 0 && rest.startsWith('{');
  if (gaps.some((gap) => gap.trim() !== '') || (rest !== '' && !isUnclosed)) return null;
  let values;
  try {
    values = spans.map(({ start, end }) => ({ start, end, value: JSON.parse(text.slice(start, end)) as unknown }));
  } catch {
    // The YAML parser names the line of the mistake.
    return null;
  }
  // The YAML parser would blame the second value for following the first.
  if (isUnclosed) throw new YamlError(span.end - rest.length, UNCLOSED);
  return values;
}
