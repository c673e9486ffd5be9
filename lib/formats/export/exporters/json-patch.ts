import { valueAt, type FieldPath } from '../../../model/collections/json';
import { groupBy, uniqueBy } from '../../../model/collections/some';
import type { PatchOperation } from '../../../owners/field-patch';
import { entriesOn, outermost, treeOf, type ExportField } from '../fields';
import { masked } from '../secret-placeholders';
import { positionIn, type ExportTarget } from '../targets';

/** A JSON patch adds nothing whose parent is missing, so a write begins at the first step that is. */
function rootOf({ path, given }: ExportField): FieldPath {
  return path.slice(0, given + 1);
}

/** A masked JSON 6902 patch. It fails, and changes no other entry, where the source has a list in another order. */
export function jsonPatchOf({ differences, manifest }: ExportTarget): PatchOperation[] {
  const pointerTo = (path: FieldPath, given = path.length): string =>
    path
      .map((step, depth) => {
        if (typeof step === 'string') return `/${step.replaceAll('~', '~0').replaceAll('/', '~1')}`;
        return `/${depth < given ? (positionIn(manifest, path.slice(0, depth), step.name) ?? 0) : '-'}`;
      })
      .join('');

  // There is nothing to remove beneath a parent that the source lacks.
  const fields = outermost(differences).filter(({ path, after, given }) => after !== null || given >= path.length - 1);
  const tree = masked(treeOf(fields));
  const operations = groupBy(fields, rootOf).flatMap(([field]): PatchOperation[] => {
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
    if (value !== null) return [...guards, { op: 'add', path, value }];
    // A removal fails where the source lacks the field already, so it is added first.
    return [...guards, { op: 'add', path, value: {} }, { op: 'remove', path }];
  });
  // Two new entries of one list have the same path, and differ in their value.
  return uniqueBy(operations, (operation) => operation);
}
