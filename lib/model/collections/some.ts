/** A list that is never empty. */
export type Some<Item> = [Item, ...Item[]];

export function mapSome<From, To>(items: Some<From>, convert: (item: From, index: number) => To): Some<To> {
  return items.map(convert) as Some<To>;
}

export function isSome<Item>(items: Item[]): items is Some<Item> {
  return items.length > 0;
}

/** Keys are compared as JSON. The groups are in the order in which their keys first occur. */
export function groupBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Some<Item>[] {
  const groups = new Map<string, Some<Item>>();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

/** The first of each key. */
export function uniqueBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[] {
  return groupBy(items, keyOf).map(([first]) => first);
}
