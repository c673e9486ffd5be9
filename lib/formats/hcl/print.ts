import { escapeInJson, isJsonObject, type JsonObject } from '../../model/collections/json';
import { newlineAt } from './layout';

/** An expression, to be printed as it is. Never make one of text from a cluster or a user. */
export class Code {
  readonly written: string;

  constructor(written: string) {
    this.written = written;
  }
}

/** A block to be printed. Its values are JSON, with `Code` anywhere in it; what is undefined is left out. */
export interface NewBlock {
  type: string;
  labels?: string[];
  attributes?: JsonObject;
  blocks?: NewBlock[];
  /** For a block that is moved: its own lines, less their common indentation, which are printed as they are. */
  written?: string[];
}

const ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t', '"': '\\"', '\\': '\\\\' };
/** Controls, and whatever else would be invisible or reverse the text's direction. */
const INVISIBLE = /[\p{Cc}\u2028-\u202e\u2066-\u2069\ufeff]/gu;
/** The first of `$${`: parsers disagree about three in a row. */
const BEFORE_AN_ESCAPE = /\$(?=\$\$\{)|%(?=%%\{)/g;
const TWO_SPACES = '  ';

/** Any text as an HCL string that means just that text. */
function quote(text: string): string {
  const escaped = text
    .replace(/[\n\r\t"\\]/g, (character) => ESCAPES[character] ?? character)
    .replace(/[$%]\{/g, (opening) => opening.charAt(0) + opening);
  return `"${escapeInJson(escapeInJson(escaped, INVISIBLE), BEFORE_AN_ESCAPE)}"`;
}

export function printKey(name: string): string {
  return /^[A-Za-z_][\w-]*$/.test(name) && !['for', 'null', 'true', 'false'].includes(name) ? name : quote(name);
}

function indented(lines: string[], unit: string): string[] {
  return lines.map((line) => line && unit + line);
}

function isNested(value: unknown): boolean {
  return typeof value === 'object' && value !== null && !(value instanceof Code);
}

function definedIn(object: JsonObject): [string, unknown][] {
  return Object.entries(object).filter(([, value]) => value !== undefined);
}

/** The `=` of neighbouring attributes line up, and one that takes several lines stands apart. */
export function attributeLines(attributes: JsonObject, unit = TWO_SPACES, leastWidth = 0): string[] {
  const runs: { key: string; lines: string[] }[][] = [];
  for (const [name, value] of definedIn(attributes)) {
    const printed = { key: printKey(name), lines: valueLines(value, unit) };
    const run = runs.at(-1);
    if (run?.[0]?.lines.length === 1 && printed.lines.length === 1) run.push(printed);
    else runs.push([printed]);
  }
  return runs.flatMap((run, index) => {
    const width = run.reduce((widest, { key }) => Math.max(widest, key.length), index === 0 ? leastWidth : 0);
    return run.flatMap(({ key, lines: [first, ...rest] }) => [
      `${rest.length > 0 ? key : key.padEnd(width)} = ${first}`,
      ...rest,
    ]);
  });
}

export function valueLines(value: unknown, unit = TWO_SPACES): string[] {
  // A heredoc's last word must have its line to itself.
  if (value instanceof Code) {
    const { written } = value;
    return [written.startsWith('<<') ? `(${written}${newlineAt(written, 0)})` : written];
  }
  if (Array.isArray(value)) {
    const items = value.map((item) => valueLines(item, unit));
    if (!value.some(isNested)) return [`[${items.join(', ')}]`];
    const withCommas = items.flatMap((lines) => lines.with(-1, `${lines.at(-1)},`));
    return ['[', ...indented(withCommas, unit), ']'];
  }
  if (isJsonObject(value)) {
    return definedIn(value).length > 0 ? ['{', ...indented(attributeLines(value, unit), unit), '}'] : ['{}'];
  }
  return [typeof value === 'string' ? quote(value) : JSON.stringify(value ?? null)];
}

export function blockLines(block: NewBlock, unit = TWO_SPACES): string[] {
  const { type, labels = [], attributes = {}, blocks = [], written } = block;
  if (written) return written;
  const head = [type, ...labels.map(quote)].join(' ');
  const parts = [attributeLines(attributes, unit), ...blocks.map((inner) => blockLines(inner, unit))];
  const inside = parts.filter((lines) => lines.length > 0).flatMap((lines, index) => (index ? ['', ...lines] : lines));
  return inside.length > 0 ? [`${head} {`, ...indented(inside, unit), '}'] : [`${head} {}`];
}

/** As `tofu fmt` would leave them, with a line end after the last. */
export function printAttributes(attributes: JsonObject): string {
  return `${attributeLines(attributes).join('\n')}\n`;
}

/** As `tofu fmt` would leave them, with a line end after the last. */
export function printBlocks(...blocks: NewBlock[]): string {
  return blocks.map((block) => `${blockLines(block).join('\n')}\n`).join('\n');
}
