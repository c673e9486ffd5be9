// Files are named from the folder that holds them all, with forward slashes.

/** With its last slash, so that it is a prefix of all that it holds. Empty for the top folder. */
export function folderOf(file: string): string {
  return file.slice(0, file.lastIndexOf('/') + 1);
}

/** Folders' names count at any depth, since `services/prod` goes with `deployments/prod`. */
function nearness(a: string, b: string): number {
  const [own, other] = [folderOf(a), folderOf(b)];
  const names = other.split('/');
  const shared = own.split('/').filter((name) => names.includes(name));
  return shared.length + Number(own === other) + Number(a === b);
}

/** Those of the items that no other is nearer to the file than. */
export function nearestTo<Item>(file: string, items: Item[], fileOf: (item: Item) => string): Item[] {
  const scores = items.map((item) => nearness(file, fileOf(item)));
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  return items.filter((_, index) => scores[index] === best);
}

/** Whether what is in `other` is nearer to another object of the same name than to the one in `file`. */
export function isNearerToSameName(other: string, file: string, sameNameFiles: readonly string[] = []): boolean {
  const own = nearness(other, file);
  return sameNameFiles.some((sameNameFile) => nearness(other, sameNameFile) > own);
}
