import { setImmediate } from 'node:timers/promises';

/** The longest that work in the background keeps a request waiting. */
const SLICE_MS = 10;

/** Works through items for one slice of time, and returns whether it came to their end. */
export function forOneSlice<Item>(items: Iterator<Item>, work: (item: Item) => void): boolean {
  const deadline = performance.now() + SLICE_MS;
  for (let next = items.next(); !next.done; next = items.next()) {
    work(next.value);
    if (performance.now() > deadline) return false;
  }
  return true;
}

/** Works through all items, and lets everything else have its turn between slices. */
export async function inSlices<Item>(
  items: Iterable<Item>,
  work: (item: Item) => void,
  signal?: AbortSignal,
): Promise<void> {
  const rest = items[Symbol.iterator]();
  while (!signal?.aborted && !forOneSlice(rest, work)) await setImmediate();
}
