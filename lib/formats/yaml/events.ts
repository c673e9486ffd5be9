import { parseEvents, YAMLException, type Event } from 'js-yaml';
import { YamlError } from './yaml-error';
import { MAX_NESTING, TOO_DEEP } from './limits';
import { lineStart } from './lines';

/** The specification wants a line inside brackets or quotes indented, and kubectl does not. */
const UNDER_INDENTED = 'deficient indentation';
const PADDING = ' '.repeat(256);
const MAX_CHARACTERS_PARSED_AGAIN = 5_000_000;
const OFFSETS = ['start', 'valueStart', 'valueEnd', 'anchorStart', 'anchorEnd', 'tagStart', 'tagEnd'];

const REASONS: [RegExp, string][] = [
  [/^nesting/, TOO_DEEP],
  [/^deficient|^unexpected end/, 'a bracket or a quote is not closed'],
  [/^tab /, 'it is indented with a tab, and YAML allows only spaces'],
  [/^bad indentation|^end of the stream/, 'the indentation is wrong, or a value with ": " in it needs quotes'],
  [/^missed comma/, 'a comma or a closing bracket is missing'],
  [/multiline key|^expected ':'|^a whitespace/, 'a key is missing its colon, or the space after the colon'],
  [/non-printable|JSON character/, 'it contains a control character, so it may not be text'],
  [/escape|hexadecimal|code point/, 'a backslash in double quotes does not start a known escape'],
];

/** The library's own words may quote the text. */
function reasonFor({ reason }: YAMLException): string {
  return REASONS.find(([pattern]) => pattern.test(reason))?.[1] ?? 'it is not valid YAML';
}

function withoutPadding(offset: number, padded: number[]): number {
  return padded.reduceRight((at, start) => (at > start ? Math.max(start, at - PADDING.length) : at), offset);
}

function unpad(event: Event, padded: number[]): Event {
  const fields = Object.entries(event) as [string, number][];
  const moved = fields.map(([name, at]) => [name, OFFSETS.includes(name) ? withoutPadding(at, padded) : at]);
  return Object.fromEntries(moved) as Event;
}

/** The parser's events for a text that lies at `base` in its file. Their offsets do not count `base`. */
export function eventsOf(source: string, base: number): Event[] {
  const padded: number[] = [];
  let text = source;
  for (let parsed = 0; ; parsed += text.length) {
    try {
      const events = parseEvents(text, { maxDepth: MAX_NESTING + 2 });
      return padded.length === 0 ? events : events.map((event) => unpad(event, padded));
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      const position = error.mark?.position ?? 0;
      const start = lineStart(text, position);
      const underIndented = error.reason === UNDER_INDENTED;
      if (underIndented && start !== padded.at(-1) && parsed < MAX_CHARACTERS_PARSED_AGAIN) {
        padded.push(start);
        text = text.slice(0, start) + PADDING + text.slice(start);
        continue;
      }
      const [first] = padded;
      const isUnclosed = first !== undefined && (start <= (padded.at(-1) ?? 0) || /^(unexp|defic)/.test(error.reason));
      // What was left open is on the last line before the first that seemed to belong inside it.
      if (isUnclosed)
        throw new YamlError(base + source.slice(0, first).trimEnd().length, 'a bracket or a quote is not closed');
      const offset = Math.min(withoutPadding(position, padded), source.trimEnd().length);
      throw new YamlError(base + offset, reasonFor(error));
    }
  }
}
