import { isJsonObject } from '../../model/collections/json';
import { compose } from './compose';
import type { TextRange } from './lines';
import type { Node } from './nodes';
import { valueOfNode, type DocumentValue } from './objects';
import { YamlError } from './yaml-error';

// Nodes take 35 times the memory of their text, and kubectl dumps a whole cluster as one List. It begins each item at
// the start of a line, so the items are read one at a time, and their nodes are built again when they are asked for.

const MIN_SIZE = 2 ** 20;
const ITEMS_KEY = /^items:(?=\r?\n- )/m;
const UNINDENTED = /^[^\s#]/gm;

type Reader = (text: string, span: TextRange) => Node[];

function itemSpans(text: string, start: number, end: number): TextRange[] {
  const starts: number[] = [];
  let next: number;
  UNINDENTED.lastIndex = start;
  while ((next = Math.min(UNINDENTED.exec(text)?.index ?? end, end)) < end && text.startsWith('- ', next))
    starts.push(next);
  return starts.map((at, index) => ({ start: at, end: starts[index + 1] ?? next }));
}

function itemIn([list]: Node[], { start }: TextRange): Node {
  const item = list?.kind === 'sequence' && list.members[0]?.node;
  if (!item) throw new YamlError(start, 'it is not valid YAML');
  return item;
}

function valueOfItem(text: string, span: TextRange, read: Reader): DocumentValue {
  let built: Node | undefined;
  const node = (): Node => (built ??= itemIn(compose(text, span), span));
  return { value: itemIn(read(text, span), span).value, node, items: () => valueOfNode(node()).items() };
}

/** Null for a document that is short, or is not a List in kubectl's layout. */
export function longListIn(text: string, span: TextRange, read: Reader): DocumentValue | null {
  const key = span.end - span.start < MIN_SIZE ? null : ITEMS_KEY.exec(text.slice(span.start, span.end));
  if (!key) return null;
  const keyEnd = span.start + key.index + key[0].length;
  const spans = itemSpans(text, keyEnd, span.end);
  const withoutItems = `${text.slice(0, keyEnd)} []\n${text.slice(spans.at(-1)?.end, span.end)}`;
  const [list, ...more] = read(withoutItems, { start: span.start, end: withoutItems.length });
  if (!list || more.length > 0 || !isJsonObject(list.value) || !String(list.value.kind).endsWith('List')) return null;
  const items = spans.map((item) => valueOfItem(text, item, read));
  return { value: list.value, node: () => list, items: () => items };
}
