import { isJsonObject, valueAt } from '../../model/collections/json';
import { breakNear } from './lines';
import { isCollection, pairOf, type Node, type Scalar } from './nodes';
import { literalLines, mayBePlain, quoted } from './scalars';
import { isSpread, type Style } from './style';

/** Something to write into a mapping, or with no name into a list. */
export interface NewMember {
  name: string | null;
  value: unknown;
  /** A neighbour whose layout, and order of keys, it takes. */
  like?: Node;
}

/** A collection in flow style is either on one line, or spread with a line for each member. */
export type Layout = 'block' | 'inline' | 'spread';

function fieldsOf(value: unknown, like: Node | undefined): NewMember[] {
  if (Array.isArray(value)) {
    const members = like?.kind === 'sequence' ? like.members : [];
    return value.map((item: unknown, index) => ({
      name: null,
      value: item,
      like: (members[index] ?? members[0])?.node,
    }));
  }
  if (!isJsonObject(value)) return [];
  const model = like?.kind === 'mapping' ? like : null;
  const names = new Set([...Object.keys(model?.value ?? {}), ...Object.keys(value)]);
  return [...names]
    .map((name) => ({ name, value: valueAt(value, [name]), like: model ? pairOf(model, name)?.node : undefined }))
    .filter((field) => field.value !== undefined);
}

function indented(lines: string[], indent: string): string[] {
  return lines.map((line) => line && indent + line);
}

function prefixed(prefix: string, [first, ...rest]: string[]): string[] {
  return [prefix + (first ?? ''), ...rest];
}

/** Writes new values in a file's own style, as lines that are indented from the first. */
export class Printer {
  readonly #text: string;
  readonly #style: Style;

  constructor(text: string, style: Style) {
    this.#text = text;
    this.#style = style;
  }

  get comma(): string {
    return this.#style.flowComma;
  }

  /** A member of a collection that has this layout. */
  member({ name, value, like }: NewMember, layout: Layout): string[] {
    const { keyQuote, neededQuote, indent, listIndent, dash, flowColon } = this.#style;
    const own = this.#layoutOf(value, like, layout);
    const lines = this.#lines(value, like, own, layout !== 'block');
    if (name === null) {
      if (layout !== 'block') return lines;
      return lines.map((line, index) => (index === 0 ? dash : ' '.repeat(dash.length)) + line);
    }
    const key = keyQuote === '' && mayBePlain(name, true) ? name : quoted(name, keyQuote || neededQuote);
    const literal = layout === 'block' && typeof value === 'string' && /\S\n$/.test(value) && literalLines(value);
    if (literal) return [`${key}: |`, ...indented(literal, indent)];
    if (own === 'block') return [`${key}:`, ...indented(lines, Array.isArray(value) ? listIndent : indent)];
    return prefixed(key + (layout === 'block' || key === name ? ': ' : flowColon), lines);
  }

  scalar(value: unknown, like: Node | undefined, inFlow: boolean): string {
    if (typeof value !== 'string') return JSON.stringify(value);
    let { quote } = this.#style;
    if (like?.kind === 'scalar' && typeof like.value === 'string' && like.quote !== null) {
      // Quotes that the neighbour needs say nothing about the file's style.
      if (quote !== '' || mayBePlain(like.value, inFlow) || like.value === value || !mayBePlain(value, inFlow))
        quote = like.quote;
      if (like.value === value && like.quote === '' && !inFlow && !value.includes('\n')) return value;
    }
    return quote === '' && mayBePlain(value, inFlow) ? value : quoted(value, quote || this.#style.neededQuote);
  }

  /** The lines of a `|` scalar with another text in them. Null where its header would have to change. */
  literalBody(value: unknown, { start, end, value: old }: Scalar): string | null {
    if (typeof value !== 'string' || typeof old !== 'string') return null;
    const written = this.#text.slice(start, end);
    const indent = /^ */.exec(written)?.[0] ?? '';
    const bodyOf = (text: string): string | null => {
      const lines = literalLines(text);
      return lines && indented(lines, indent).join(breakNear(this.#text, start));
    };
    const endsAlike = value.slice(value.trimEnd().length) === old.slice(old.trimEnd().length);
    return endsAlike && bodyOf(old) === written ? bodyOf(value) : null;
  }

  #layoutOf(value: unknown, like: Node | undefined, outer: Layout): Layout {
    if (outer === 'inline' || fieldsOf(value, undefined).length === 0) return 'inline';
    if (!isCollection(like) || !like.flow || like.members.length === 0) return outer;
    return isSpread(this.#text, like) ? 'spread' : 'inline';
  }

  #lines(value: unknown, like: Node | undefined, layout: Layout, inFlow: boolean): string[] {
    if (typeof value !== 'object' || value === null) return [this.scalar(value, like, inFlow)];
    const { flowComma, flowIndent, flowPadding } = this.#style;
    const members = fieldsOf(value, like).map((field) => this.member(field, layout));
    if (layout === 'block') return members.flat();
    const [open, close] = Array.isArray(value) ? ['[', ']'] : ['{', '}'];
    if (layout === 'inline') {
      const padding = Array.isArray(value) || members.length === 0 ? '' : flowPadding;
      return [open + padding + members.flat().join(flowComma) + padding + close];
    }
    const lines = members.flatMap((member, index) =>
      index === members.length - 1 ? member : member.with(-1, `${member.at(-1)},`),
    );
    return [open, ...indented(lines, flowIndent), close];
  }
}
