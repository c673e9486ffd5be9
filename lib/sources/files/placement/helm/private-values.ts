import { readDocuments } from '../../../../formats/yaml/documents';
import type { Chart } from '../../render/target';
import type { ExcerptEdit } from '../edit-excerpt';
import { containerIn } from '../goal';
import { isCollection, keyAt, keysIn } from '../key-tree';
import type { Search } from '../search';

export const COPIES_PRIVATE_VALUES =
  'The edit would copy values out of a Secret or another --values file. Make it there, or use a post-render patch.';

/** A number that is too large for a port or a timing may be a password. */
const MAX_PORT = 65_535;

function textsIn(tree: unknown): string[] {
  return keysIn([tree]).flatMap(({ value }) =>
    !isCollection(value) && (typeof value === 'string' || Number(value) > MAX_PORT) ? String(value) : [],
  );
}

/** Without those that the change itself brings. A new probe may repeat the command of another, which is not new. */
function textsCarriedBy({ writes }: ExcerptEdit, { goal }: Search): string[] {
  const present = textsIn(containerIn(goal.rendering, goal));
  const brought = textsIn(goal.edit).filter((text) => !present.includes(text));
  return textsIn(writes.map(({ value }) => value)).filter((text) => !brought.includes(text));
}

/**
 * Whether an edit takes a list or a text from a Secret or a `--values` file to another file. It compares words,
 * since the text may be edited on the way, or a template may have put it into a longer one.
 */
export function copiesPrivateValues(search: Search, chart: Chart, edit: ExcerptEdit): boolean {
  const { draft, goal } = search;
  const { givenValues } = draft.repository.checkoutWith(draft.texts);
  const privateTexts = [...chart.secretValues, ...givenValues.map((file) => draft.textOf(file))];
  const own = draft.textOf(edit.excerpt.file);
  const trees = privateTexts.flatMap((text) => (text === own ? [] : (readDocuments(text) ?? [])));
  const hasListAt = ({ path }: ExcerptEdit['writes'][number]): boolean =>
    trees.some((tree) => Array.isArray(keyAt(tree, path)));
  if (edit.writes.some((write) => Array.isArray(write.value) && hasListAt(write))) return true;

  const openLayers = chart.layers.filter(({ file }) => !privateTexts.includes(draft.textOf(file)));
  const owner = goal.rendering.target.owner?.object.entry.manifest;
  const open = [edit.excerpt.value, owner, ...openLayers.map(({ value }) => value)].map((each) =>
    JSON.stringify(each ?? ''),
  );
  const carried = textsCarriedBy(edit, search);
  const isIn = (texts: string[], word: string): boolean => texts.some((text) => text.includes(word));
  return textsIn(trees)
    .flatMap((text) => text.split(/[\s,"'[\]{}]+/))
    .some((word) => isIn(carried, word) && !isIn(open, word));
}
