const MAX_BLOCK_SIZE = 256;

/** How many of the items, which are in order, come before the one sought. */
function countBefore<Item>(items: Item[], isBefore: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Items that stay in order as they come and go. They are kept in blocks, so that a change moves only a few. */
export class SortedList<Item> {
  readonly #compare: (a: Item, b: Item) => number;
  /** None is empty. */
  readonly #blocks: Item[][] = [];

  /** `compare` must tell any two items apart, and never change its mind. */
  constructor(compare: (a: Item, b: Item) => number, items: Item[] = []) {
    this.#compare = compare;
    const sorted = items.toSorted(compare);
    for (let at = 0; at < sorted.length; at += MAX_BLOCK_SIZE) this.#blocks.push(sorted.slice(at, at + MAX_BLOCK_SIZE));
  }

  add(item: Item): void {
    const { block, blockAt, at } = this.#placeOf(item);
    if (block.length === 0) this.#blocks.push(block);
    block.splice(at, 0, item);
    if (block.length > MAX_BLOCK_SIZE) this.#blocks.splice(blockAt + 1, 0, block.splice(MAX_BLOCK_SIZE / 2));
  }

  delete(item: Item): void {
    const { block, blockAt, at } = this.#placeOf(item);
    if (block[at] !== item) return;
    block.splice(at, 1);
    if (block.length === 0) this.#blocks.splice(blockAt, 1);
  }

  toArray(): Item[] {
    return ([] as Item[]).concat(...this.#blocks);
  }

  /** Visits the items in order, until `visit` returns false. */
  walk(visit: (item: Item) => unknown): void {
    for (const block of this.#blocks) for (const item of block) if (visit(item) === false) return;
  }

  #placeOf(item: Item): { block: Item[]; blockAt: number; at: number } {
    const isBefore = (other: Item): boolean => this.#compare(other, item) < 0;
    const passed = countBefore(this.#blocks, (block) => isBefore(block.at(-1) as Item));
    const blockAt = Math.min(passed, this.#blocks.length - 1);
    const block = this.#blocks[blockAt] ?? [];
    return { block, blockAt, at: countBefore(block, isBefore) };
  }
}
