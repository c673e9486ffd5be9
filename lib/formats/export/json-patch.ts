import { valueAt, type FieldPath } from '../../model/json';
import { groupBy, uniqueBy } from '../../model/some';
import type { PatchOperation } from '../../owners/field-patch';
import { entriesOn, treeOf, type Field } from './fields';
import { masked } from './gaps';
import { positionIn, type Target } from './targets';

/** A JSON patch adds nothing whose parent is missing, so a write begins at the first step that is. */
function rootOf({ path, given }: Field): FieldPath {
  return path.slice(0, given + 1);
}

/** The list entries that the patch counts on, and whose position had to be guessed. */
export function guessedEntries({ differences, manifest }: Target): string[] {
  const entries = differences.flatMap(({ path, given }) => entriesOn(path.slice(0, given)));
  return [
    ...new Set(entries.filter(({ list, name }) => positionIn(manifest, list, name) === null).map(({ name }) => name)),
  ];
}

/** A masked JSON 6902 patch. It fails, and changes no other entry, where the source has a list in another order. */
export function jsonPatchOf({ differences, manifest }: Target): PatchOperation[] {
  const pointerTo = (path: FieldPath, given = path.length): string =>
    path
      .map((step, depth) => {
        if (typeof step === 'string') return `/${step.replaceAll('~', '~0').replaceAll('/', '~1')}`;
        return `/${depth < given ? (positionIn(manifest, path.slice(0, depth), step.name) ?? 0) : '-'}`;
      })
      .join('');

  const tree = masked(treeOf(differences));
  const operations = groupBy(differences, rootOf).flatMap(([field]): PatchOperation[] => {
    const root = rootOf(field);
    const path = pointerTo(root, field.given);
    const value = valueAt(tree, root);
    const guards = entriesOn(root.slice(0, field.given)).map(({ list, name }): PatchOperation => ({
      op: 'test',
      path: `${pointerTo([...list, { name }])}/name`,
      value: name,
    }));
    // To add a parent that the source has gained since would wipe what it holds.
    if (root.length < field.path.length && !path.endsWith('/-')) guards.push({ op: 'test', path, value: null });
    return [...guards, value === null ? { op: 'remove', path } : { op: 'add', path, value }];
  });
  // Two new entries of one list have the same path, and differ in their value.
  return uniqueBy(operations, (operation) => operation);
}
