import { parseNumber, type MetricSample } from './series';

// Only the wanted series are parsed: they are a small part of the megabytes that cAdvisor sends for a node.

const METRIC_NAME = /^[a-zA-Z_:][\w:]*/;
const LABEL_START = /[ \t]*([a-zA-Z_]\w*)[ \t]*=[ \t]*"/y;
const LABEL_END = /[ \t]*(?:,|(?=\}))/y;
const LABELS_START = /[ \t]*\{/y;
const LABELS_END = /[ \t]*\}/y;
const VALUE_AND_TIMESTAMP = /[ \t]*([^\s{]{1,400})(?:[ \t]+-?\d{1,20})?$/y;

/** Moves through one line, never backwards, which keeps the work linear whatever the line holds. */
class Scanner {
  readonly #line: string;
  #position: number;

  constructor(line: string, position: number) {
    this.#line = line;
    this.#position = position;
  }

  take(sticky: RegExp): RegExpExecArray | null {
    sticky.lastIndex = this.#position;
    const match = sticky.exec(this.#line);
    if (match) this.#position = sticky.lastIndex;
    return match;
  }

  /** Up to the closing quote, or null when there is none. */
  takeQuoted(): string | null {
    for (let end = this.#position; end < this.#line.length; end += this.#line[end] === '\\' ? 2 : 1) {
      if (this.#line[end] !== '"') continue;
      const escaped = this.#line.slice(this.#position, end);
      this.#position = end + 1;
      return escaped.replace(/\\([n"\\])/g, (_escape, character: string) => (character === 'n' ? '\n' : character));
    }
    return null;
  }
}

function takeLabels(scanner: Scanner): Map<string, string> | null {
  const labels = new Map<string, string>();
  if (!scanner.take(LABELS_START)) return labels;
  while (!scanner.take(LABELS_END)) {
    const name = scanner.take(LABEL_START)?.[1];
    if (name === undefined) return null;
    const value = scanner.takeQuoted();
    if (value === null || !scanner.take(LABEL_END)) return null;
    labels.set(name, value);
  }
  return labels;
}

function parseLine(line: string, names: readonly string[]): MetricSample | null {
  const name = METRIC_NAME.exec(line)?.[0];
  if (name === undefined || !names.includes(name)) return null;
  const scanner = new Scanner(line, name.length);
  const labels = takeLabels(scanner);
  if (!labels) return null;
  const value = parseNumber(scanner.take(VALUE_AND_TIMESTAMP)?.[1]);
  return Number.isNaN(value) ? null : { name, labels, value };
}

/** The named series in Prometheus's text format. Comments, malformed lines and NaN values are left out. */
export function parseExposition(text: string, names: readonly string[]): MetricSample[] {
  return text.split('\n').flatMap((line) => parseLine(line.trim(), names) ?? []);
}
