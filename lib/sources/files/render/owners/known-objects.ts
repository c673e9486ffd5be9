import { groupBy } from '../../../../model/collections/some';
import type { SourceObject } from '../target';

function placeOf({ target, file }: SourceObject): string {
  return target?.id ?? file;
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** What an owner may refer to. Each environment has its own objects of the same names, so the nearest comes first. */
export function kindFinder(objects: readonly SourceObject[]): (kind: string, near: SourceObject) => SourceObject[] {
  const groups = groupBy(objects, ({ entry }) => entry.manifest.kind);
  const byKind = new Map(groups.map((group) => [group[0].entry.manifest.kind, group]));
  return (kind, near) =>
    (byKind.get(kind) ?? [])
      .map((object) => ({ object, nearness: sharedLength(placeOf(object), placeOf(near)) }))
      .sort((a, b) => b.nearness - a.nearness)
      .map(({ object }) => object);
}
