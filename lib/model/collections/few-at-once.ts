/** Works through the items with at most `atOnce` under way, and begins no more once one has failed. */
export async function forFewAtOnce<Item>(
  items: Iterable<Item>,
  atOnce: number,
  work: (item: Item) => Promise<unknown>,
): Promise<void> {
  // A generator, since a worker that throws closes it for the others too.
  const waiting = (function* (): Generator<Item> {
    yield* items;
  })();
  const worker = async (): Promise<void> => {
    for (const item of waiting) await work(item);
  };
  await Promise.all(Array.from({ length: atOnce }, worker));
}
