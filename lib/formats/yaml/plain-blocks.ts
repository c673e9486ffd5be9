import { DEEPEST_NESTING } from './limits';
import type { Span } from './lines';
import type { Mapping, Member, Node, Pair, Scalar, Sequence } from './nodes';
import { resolvePlain } from './scalars';

// Most manifests use only a corner of YAML: blocks, with each value on one line. Reading that a line at a time takes a
// fraction of what the full parser needs just to warm up. Anything else, right or wrong, is left to the full parser.

const UNUSUAL_CHARACTER = /[^\t\r\n -~\u00a1-\u2027]|\r(?!\n)/;
const DOCUMENT_START = /---(?= *\r?\n| +#)/y;
const TO_NEXT_LINE = /(?: +#.*| *)(?:\r?\n|$)/y;
const SKIPPED_LINE = / *(?:#.*)?(?:\r?\n|$)/y;
const SPACES = / */y;
const KEY = /\w[\w./-]{0,400}:(?=[ \r\n]|$)/y;
const DASH = /- +/y;
const PLAIN = /(?:[\w/$.(+~^=]|-[^\s])[^\t\r\n]*/y;
const QUOTED = /"[^"\\\r\n]*"|'[^'\r\n]*'/y;
const LITERAL = /\|-?\r?\n(?= +[^\s])/y;
const LINE = /.*(?:\r?\n|$)/y;

class Unusual extends Error {}

class Reader {
  readonly #source: string;
  readonly #base: number;
  #at = 0;
  /** Of the token at `#at`, or -1 at the end. */
  #column = 0;

  constructor(source: string, base: number) {
    this.#source = source;
    this.#base = base;
  }

  document(): Node[] {
    this.#take(DOCUMENT_START);
    this.#skipLines();
    const roots = this.#column < 0 ? [] : [this.#mapping(0, 1)];
    if (this.#column >= 0) throw new Unusual();
    return roots;
  }

  #sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.#at;
    return pattern.test(this.#source);
  }

  #take(pattern: RegExp): string {
    return this.#sees(pattern) ? this.#source.slice(this.#at, (this.#at = pattern.lastIndex)) : '';
  }

  #skipLines(): void {
    while (this.#take(SKIPPED_LINE));
    const indent = this.#take(SPACES).length;
    this.#column = this.#at < this.#source.length ? indent : -1;
  }

  #scalar(value: unknown, quote: Scalar['quote'], start: number, length: number): Scalar {
    return {
      kind: 'scalar',
      value,
      quote,
      start: this.#base + start,
      end: this.#base + start + length,
      sharedAt: null,
    };
  }

  #mapping(column: number, depth: number): Mapping {
    const members: Pair[] = [];
    const value: Mapping['value'] = {};
    let end = 0;
    const start = this.#base + this.#at;
    do {
      const at = this.#at;
      const written = this.#column === column ? this.#take(KEY).slice(0, -1) : '';
      if (!written || written === '__proto__' || depth >= DEEPEST_NESTING) throw new Unusual();
      const key = this.#scalar(resolvePlain(written), '', at, written.length);
      const name = String(key.value);
      const node = this.#sees(TO_NEXT_LINE) ? this.#below(column, depth + 1) : this.#inline(column);
      members.push({ name, key, node, start: key.start, end: (end = node.end) });
      value[name] = node.value;
    } while (this.#column >= column);
    return { kind: 'mapping', flow: false, members, value, merge: null, start, end, sharedAt: null };
  }

  #sequence(column: number, depth: number): Sequence {
    const members: Member[] = [];
    let end = 0;
    const start = this.#base + this.#at;
    while (this.#column === column && this.#sees(DASH)) {
      const at = this.#base + this.#at;
      this.#column += this.#take(DASH).length;
      const node = this.#sees(KEY) ? this.#mapping(this.#column, depth + 1) : this.#inline(column);
      members.push({ node, start: at, end: (end = node.end) });
    }
    if (this.#column > column) throw new Unusual();
    const value = members.map(({ node }) => node.value);
    return { kind: 'sequence', flow: false, members, value, start, end, sharedAt: null };
  }

  /** The value of a key that has nothing after it on its line. */
  #below(column: number, depth: number): Node {
    const at = this.#at;
    this.#skipLines();
    if (this.#column >= column && this.#sees(DASH)) return this.#sequence(this.#column, depth);
    return this.#column > column ? this.#mapping(this.#column, depth) : this.#scalar(null, '', at, 0);
  }

  #inline(column: number): Node {
    this.#take(SPACES);
    if (this.#sees(LITERAL)) return this.#literal(column);
    const node = this.#token();
    if (!this.#sees(TO_NEXT_LINE)) throw new Unusual();
    this.#skipLines();
    return node;
  }

  #token(): Node {
    const at = this.#at;
    const quoted = this.#take(QUOTED);
    if (quoted) return this.#scalar(quoted.slice(1, -1), quoted.startsWith('"') ? '"' : "'", at, quoted.length);
    const line = this.#take(PLAIN);
    const comment = line.indexOf(' #');
    const text = line.slice(0, comment < 0 ? undefined : comment).trimEnd();
    if (text && !/:(?: |$)|[^ -~]$/.test(text)) {
      this.#at = at + text.length;
      return this.#scalar(resolvePlain(text), '', at, text.length);
    }
    const span = { start: this.#base + at, end: this.#base + (this.#at = at + 2), sharedAt: null };
    if (this.#source.startsWith('{}', at))
      return { kind: 'mapping', flow: true, members: [], value: {}, merge: null, ...span };
    if (this.#source.startsWith('[]', at)) return { kind: 'sequence', flow: true, members: [], value: [], ...span };
    throw new Unusual();
  }

  #literal(column: number): Scalar {
    const strips = this.#take(LITERAL).startsWith('|-');
    const start = this.#at;
    const indent = this.#take(SPACES);
    if (indent.length <= column) throw new Unusual();
    const lines: string[] = [];
    for (this.#at = start; this.#source.startsWith(indent, this.#at) || /[\r\n]/.test(this.#source.charAt(this.#at));)
      lines.push(this.#take(LINE).replace(indent, '').replace('\r', ''));
    const written = this.#source.slice(start, this.#at).trimEnd();
    const text = lines.join('');
    const content = text.trimEnd();
    // Lines of nothing but spaces may or may not belong to it.
    if (!/^\n+$/.test(text.slice(content.length)) || this.#sees(/ +(?:[\t\r\n]|$)/y)) throw new Unusual();
    this.#skipLines();
    return this.#scalar(strips ? content : `${content}\n`, null, start, written.length);
  }
}

/** The same nodes as the full parser would give, or null for a document that needs it. */
export function readPlainBlocks(text: string, { start, end }: Span): Node[] | null {
  const source = text.slice(start, end);
  if (UNUSUAL_CHARACTER.test(source)) return null;
  try {
    return new Reader(source, start).document();
  } catch (error) {
    if (error instanceof Unusual) return null;
    throw error;
  }
}
