import { setImmediate, setTimeout } from 'node:timers/promises';

/** The longest that one kind of work keeps the others waiting. */
const SLICE_MS = 10;
/** Between two slices of work that nobody waits for, which so takes a fifth of the time at most. */
const REST_MS = 40;

let sharedSliceEndsAt: number | undefined;

function hasSharedTime(): boolean {
  if (sharedSliceEndsAt !== undefined) return performance.now() <= sharedSliceEndsAt;
  sharedSliceEndsAt = performance.now() + SLICE_MS;
  void setImmediate().then(() => (sharedSliceEndsAt = undefined));
  return true;
}

/**
 * Resolves in a turn of the event loop that has time left. All who wait share one slice a turn, in the order they came.
 * Node accepts one connection a turn, so long turns would keep a newcomer, such as a kubelet's probe, waiting long.
 */
export async function waitForTimeSlice(): Promise<void> {
  while (!hasSharedTime()) await setImmediate();
}

/** Works through items for one slice of time, and returns whether it came to their end. */
export function forOneSlice<Item>(items: Iterator<Item>, work: (item: Item) => void): boolean {
  const deadline = performance.now() + SLICE_MS;
  for (let next = items.next(); !next.done; next = items.next()) {
    work(next.value);
    if (performance.now() > deadline) return false;
  }
  return true;
}

let lastInLine: Promise<void> = Promise.resolve();

/** Works through all items. However many do so at once, they take one slice a turn, in rotation. */
export async function inSlices<Item>(
  items: Iterable<Item>,
  work: (item: Item) => void,
  signal?: AbortSignal,
): Promise<void> {
  const rest = items[Symbol.iterator]();
  while (!signal?.aborted && !forOneSlice(rest, work)) await (lastInLine = lastInLine.then(() => setImmediate()));
}

let lastToRest: Promise<void> = Promise.resolve();

/** Resolves after a rest. All who wait take turns, with a rest before each. */
export function waitForSpareTime(): Promise<void> {
  return (lastToRest = lastToRest.then(() => setTimeout(REST_MS)));
}

/** As `inSlices`, for work that is done ahead of need. On a busy cluster there is always more of it. */
export async function inSpareTime<Item>(
  items: Iterable<Item>,
  work: (item: Item) => void,
  signal: AbortSignal,
): Promise<void> {
  const rest = items[Symbol.iterator]();
  while (!signal.aborted && !forOneSlice(rest, work)) await waitForSpareTime();
}
