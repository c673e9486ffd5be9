/** Equal spans of time. They begin on a multiple of their width, so that a chart does not shimmer as time passes. */
export interface Buckets {
  from: number;
  width: number;
  count: number;
}

export function bucketsUpTo(now: number, seconds: number, count: number): Buckets {
  const width = (seconds * 1000) / count;
  return { from: (Math.floor(now / width) + 1 - count) * width, width, count };
}

/** `added` things happened after `since`, the last of them at `at`. */
export interface Occurrences {
  since: number;
  at: number;
  added: number;
}

/** Spreads each evenly over its time, in whole numbers that keep their sum. */
export function countInto({ from, width, count }: Buckets, all: Occurrences[]): number[] {
  const counts = Array<number>(count).fill(0);
  // The source's clock is known only to a few seconds, so the last bucket also takes what seems yet to come.
  const indexOf = (time: number): number => Math.min(count - 1, Math.floor((time - from) / width));
  for (const { since, at, added } of all) {
    const [first, last] = [indexOf(Math.min(since, at)), indexOf(at)];
    const before = (index: number): number => {
      if (index <= first) return 0;
      return index > last ? added : Math.floor((added * (from + index * width - since)) / (at - since));
    };
    for (let index = Math.max(0, first); index <= last; index++) {
      counts[index] = (counts[index] ?? 0) + before(index + 1) - before(index);
    }
  }
  return counts;
}
