import type { Manifest } from '../../../model/kubernetes/manifest';

// A page that is parsed whole is megabytes of objects, which outlive a young collection and are then costly to be rid
// of. So its items are parsed one at a time, where the API server's way of writing a list shows where each one ends.

const ITEMS = ',"items":[';
const ITEM = '{"metadata":';
const BETWEEN_ITEMS = Buffer.from(`},${ITEM}`);
const END = ']}';

export interface ListPage {
  metadata: { resourceVersion: string; continue?: string; remainingItemCount?: number };
  /** Can be gone through once. */
  items: Iterable<Manifest>;
}

function parseWhole(bytes: Buffer): ListPage & { items: Manifest[] } {
  const { metadata, items } = JSON.parse(bytes.toString()) as Pick<ListPage, 'metadata'> & { items: Manifest[] | null };
  return { metadata, items: items ?? [] };
}

function parseIfPossible<Value>(text: string): Value | undefined {
  try {
    return JSON.parse(text) as Value;
  } catch {
    return undefined;
  }
}

function* itemsBetween(bytes: Buffer, start: number, end: number): Generator<Manifest> {
  for (let from = start, given = 0; from < end; given++) {
    const gap = bytes.indexOf(BETWEEN_ITEMS, from);
    const to = gap === -1 ? end : gap + 1;
    const item = parseIfPossible<Manifest>(bytes.toString('utf8', from, to));
    // The cut fell inside an item, as between a StatefulSet's claims. Part of an object is never JSON.
    if (!item) return yield* parseWhole(bytes).items.slice(given);
    yield item;
    from = to + 1;
  }
}

/** Gives what JSON.parse would. For a body that is not JSON it throws, at once or from among the items. */
export function parseListPage(bytes: Buffer): ListPage {
  const itemsAt = bytes.indexOf(ITEMS + ITEM);
  const end = bytes.lastIndexOf(END);
  const endsInItems = itemsAt !== -1 && end > itemsAt && bytes.toString('utf8', end).trimEnd() === END;
  const head = endsInItems ? parseIfPossible<Partial<ListPage>>(`${bytes.toString('utf8', 0, itemsAt)}}`) : undefined;
  if (!head?.metadata) return parseWhole(bytes);
  return { metadata: head.metadata, items: itemsBetween(bytes, itemsAt + ITEMS.length, end) };
}
