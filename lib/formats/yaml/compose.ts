import {
  CHOMPING_MODE,
  COLLECTION_STYLE,
  EVENT_ID,
  getScalarValue,
  SCALAR_STYLE,
  type AliasEvent,
  type Event,
  type MappingEvent,
  type ScalarEvent,
  type SequenceEvent,
} from 'js-yaml';
import { isJsonObject } from '../../model/collections/json';
import { eventsOf } from './events';
import { YamlError } from './yaml-error';
import { MAX_NESTING, expansionAllowed, TOO_DEEP, TOO_EXPANDED } from './limits';
import type { TextRange } from './lines';
import type { Alias, Mapping, Member, Node, Pair, Scalar, Sequence } from './nodes';
import { resolvePlain } from './scalars';

type NodeEvent = ScalarEvent | MappingEvent | SequenceEvent;

const QUOTES = new Map<number, Scalar['quote']>([
  [SCALAR_STYLE.PLAIN, ''],
  [SCALAR_STYLE.SINGLE_QUOTED, "'"],
  [SCALAR_STYLE.DOUBLE_QUOTED, '"'],
]);
const TRIVIA = /(?:\s+|#[^\r\n]*)*/y;

/** Builds nodes with both a value and a position from js-yaml's events. Its own loader and AST keep no positions. */
class Composer {
  readonly #source: string;
  readonly #base: number;
  readonly #events: Event[];
  /** Null while the anchor's own node is still open. */
  readonly #anchors = new Map<string, { node: Node; size: number; height: number } | null>();
  #next = 0;
  /** The end of what has been read, within the source. */
  #cursor = 0;
  #expanded = 0;
  #deepest = 0;

  constructor(text: string, { start, end }: TextRange) {
    this.#source = text.slice(start, end);
    this.#base = start;
    this.#events = eventsOf(this.#source, start);
  }

  roots(): Node[] {
    const roots: Node[] = [];
    while (this.#events[this.#next++]) while (!this.#closes()) roots.push(this.#node(0));
    return roots.filter(({ start, end }) => start < end);
  }

  #closes(): boolean {
    const closes = this.#events[this.#next]?.type === EVENT_ID.POP;
    if (closes) this.#next++;
    return closes;
  }

  #nextToken(): number {
    TRIVIA.lastIndex = this.#cursor;
    TRIVIA.test(this.#source);
    return TRIVIA.lastIndex;
  }

  /** The events say nothing of punctuation, so it is stepped over here. */
  #pass(punctuation: string): void {
    const at = this.#nextToken();
    if (this.#source[at] === punctuation) this.#cursor = at + 1;
  }

  #spanFrom(start: number): TextRange & { sharedAt: null } {
    return { start: this.#base + start, end: this.#base + this.#cursor, sharedAt: null };
  }

  #descend(depth: number): void {
    this.#deepest = Math.max(this.#deepest, depth);
    if (depth > MAX_NESTING) throw new YamlError(this.#base + this.#cursor, TOO_DEEP);
  }

  #node(depth: number): Node {
    const event = this.#events[this.#next++] as NodeEvent | AliasEvent;
    if (event.type === EVENT_ID.ALIAS) return this.#alias(event, depth);
    this.#descend(depth);
    this.#cursor = Math.max(this.#cursor, event.anchorEnd, event.tagEnd);
    if (event.anchorStart < 0) return this.#content(event, depth);

    const name = this.#source.slice(event.anchorStart, event.anchorEnd);
    const [expanded, deepest] = [this.#expanded, this.#deepest];
    this.#anchors.set(name, null);
    this.#deepest = depth;
    const node = this.#content(event, depth);
    const size = node.end - node.start + this.#expanded - expanded;
    this.#anchors.set(name, { node, size, height: this.#deepest - depth });
    this.#descend(deepest);
    return node;
  }

  #content(event: NodeEvent, depth: number): Node {
    if (event.type === EVENT_ID.SCALAR) return this.#scalar(event);
    return event.type === EVENT_ID.MAPPING ? this.#mapping(event, depth + 1) : this.#sequence(event, depth + 1);
  }

  #alias({ anchorStart, anchorEnd }: AliasEvent, depth: number): Alias {
    this.#cursor = anchorEnd;
    const span = this.#spanFrom(anchorStart - 1);
    const anchor = this.#anchors.get(this.#source.slice(anchorStart, anchorEnd));
    if (anchor === undefined)
      throw new YamlError(span.start, 'an alias (*) has no anchor (&) before it in its document');
    if (anchor === null) throw new YamlError(span.start, 'an alias makes a value contain itself');
    this.#expanded += anchor.size;
    if (this.#expanded > expansionAllowed(this.#source.length)) throw new YamlError(span.start, TOO_EXPANDED);
    this.#descend(depth + anchor.height);
    anchor.node.sharedAt ??= span.start;
    return { kind: 'alias', value: anchor.node.value, ...span };
  }

  #scalar(event: ScalarEvent): Scalar {
    const { valueStart, valueEnd, tagStart, tagEnd } = event;
    const quote = QUOTES.get(event.style) ?? null;
    const text = getScalarValue(this.#source, event);
    const isTyped =
      tagStart < 0 ? quote === '' : /^!!(int|float|bool|null)$/.test(this.#source.slice(tagStart, tagEnd));
    const start = valueStart < 0 ? this.#cursor : valueStart - (quote?.length ?? 0);
    if (quote === null) {
      // Blank lines at its end belong to it only if it keeps them.
      const lines = this.#source.slice(this.#cursor, valueEnd);
      this.#cursor += (
        event.chomping === CHOMPING_MODE.KEEP ? lines.replace(/\r?\n$|\r$/, '') : lines.trimEnd()
      ).length;
    } else if (valueStart >= 0) this.#cursor = valueEnd + quote.length;
    return { kind: 'scalar', value: isTyped ? resolvePlain(text) : text, quote, ...this.#spanFrom(start) };
  }

  #sequence({ start, style }: SequenceEvent, depth: number): Sequence {
    const flow = style === COLLECTION_STYLE.FLOW;
    const members: Member[] = [];
    this.#cursor = flow ? start + 1 : start;
    while (!this.#closes()) {
      if (flow) this.#pass(',');
      const at = this.#base + this.#nextToken();
      if (!flow) this.#pass('-');
      const node = this.#node(depth);
      members.push({ node, start: at, end: node.end });
    }
    if (flow) for (const punctuation of ',]') this.#pass(punctuation);
    return { kind: 'sequence', value: members.map(({ node }) => node.value), flow, members, ...this.#spanFrom(start) };
  }

  #mapping({ start, style }: MappingEvent, depth: number): Mapping {
    const flow = style === COLLECTION_STYLE.FLOW;
    const braced = flow && this.#source[start] === '{';
    const members: Pair[] = [];
    if (braced) this.#cursor = start + 1;
    while (!this.#closes()) {
      if (braced) this.#pass(',');
      const at = flow || members.length > 0 ? this.#nextToken() : start;
      const key = this.#node(depth);
      if (typeof key.value === 'object' && key.value)
        throw new YamlError(key.start, 'a key is itself a list or a mapping');
      this.#pass(':');
      const node = this.#node(depth);
      // Joining files with `cat` leaves their byte order marks before the first key.
      const name = String(key.value).replace(/^\ufeff/, '');
      members.push({ name, key, node, start: this.#base + at, end: node.end });
    }
    if (braced) for (const punctuation of ',}') this.#pass(punctuation);
    return { kind: 'mapping', flow, members, ...merged(members), ...this.#spanFrom(start) };
  }
}

/** As kubectl has it, and unlike the specification, a merge key overrides the keys that come before it. */
function merged(members: Pair[]): Pick<Mapping, 'value' | 'merge'> {
  const entries: [string, unknown][] = [];
  let merge: Mapping['merge'] = null;
  for (const { name, key, node, start } of members) {
    if (name !== '<<' || key.kind !== 'scalar' || key.quote !== '') {
      entries.push([name, node.value]);
      continue;
    }
    const values: Map<string, unknown> = merge?.values ?? new Map();
    for (const source of [node.value].flat().toReversed()) {
      if (!isJsonObject(source)) throw new YamlError(start, 'a merge key (<<) accepts only mappings');
      for (const entry of Object.entries(source)) {
        entries.push(entry);
        values.set(...entry);
      }
    }
    merge = { at: start, values };
  }
  return { value: Object.fromEntries(entries), merge };
}

/** The documents in one part of a text, less the empty ones. Throws a YamlError. */
export function compose(text: string, span: TextRange): Node[] {
  return new Composer(text, span).roots();
}
