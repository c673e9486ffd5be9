import type { FieldEdit } from '../../model/kubernetes/destination';
import { sameJson, type FieldPath } from '../../model/collections/json';
import { groupBy, uniqueBy } from '../../model/collections/some';
import { heldAt, nest } from '../../owners/field-patch';
import { isBeneath, startsWith, type ExportField } from './fields';

interface Written extends FieldEdit {
  /** The write took the field's parent away with it. */
  parentRemoved: boolean;
}

/** An undo writes a parent whole. That counts as a write of each field beneath it that the other edits name. */
export function byField(edits: readonly FieldEdit[]): Written[] {
  const named = uniqueBy(edits, ({ path }) => path);
  const deepest = named.filter(({ path }) => !named.some((other) => isBeneath(other.path, path)));
  return edits.flatMap((edit) =>
    deepest
      .filter(({ path }) => startsWith(path, edit.path))
      .map(({ part, path }) => {
        const rest = path.slice(edit.path.length);
        const parentRemoved = rest.length > 0 && heldAt(edit.after, rest.slice(0, -1)) === null;
        const [before, after] = [heldAt(edit.before, rest), heldAt(edit.after, rest)];
        return { part, path, before, after, created: edit.created, parentRemoved };
      }),
  );
}

/** The net result of the edits, applied in order. A field that is back at its first value counts too. */
export function fieldsOf(edits: readonly FieldEdit[]): ExportField[] {
  const written = byField(edits);
  // A parent that one edit created is there for the next, and still not in the source.
  const missing = written.flatMap(({ path, before, created }) =>
    before === null ? [path.slice(0, created?.depth ?? path.length)] : [],
  );
  const givenOf = (path: FieldPath): number =>
    Math.min(path.length, ...missing.filter((start) => startsWith(path, start)).map(({ length }) => length - 1));

  const histories = groupBy(written, ({ path }) => path).map((writes) => ({
    ...(writes.at(-1) ?? writes[0]),
    earlier: writes.flatMap(({ before, after }) => [before, after]).slice(0, -1),
  }));
  const fields = histories.map(({ path, earlier, after }) => {
    const parent = path.slice(0, -1);
    const emptied = histories.every((other) => other.parentRemoved || !startsWith(other.path, parent));
    // An operator may take an empty probe for another than its own, so that goes too. An entry of a list stays.
    return emptied && typeof parent.at(-1) === 'string'
      ? { path: parent, earlier: earlier.map((value) => value && nest(path.slice(-1), value)), after }
      : { path, earlier, after };
  });
  return uniqueBy(fields, ({ path }) => path)
    .filter(({ earlier, after }) => earlier.some((value) => !sameJson(value, after)))
    .map((field) => ({ ...field, given: givenOf(field.path) }));
}
