import { uniqueBy } from '../../../../model/collections/some';

// A key that values.yaml leaves out is named only in the templates. These are guesses, which markers then test.

export interface References {
  /** From `.Values`. */
  absolute: string[][];
  /** From some block of the values, as inside `with`, `range` or a helper. */
  relative: string[][];
}

const ACTION = /\{\{[^{]{0,2000}?\}\}/g;
const FIELDS = /(?:\.[A-Za-z_]\w*\)*)+/g;
/** The arguments of `dig`, `index`, `get` and `hasKey`. */
const QUOTED_NAMES = /(?:"[\w-]+"\s*)+/g;

function namesIn(text: string): string[] {
  return text.match(/[\w-]+/g) ?? [];
}

export function referencesIn(templates: readonly string[]): References {
  const actions = templates.flatMap((text) => text.match(ACTION) ?? []);
  const found = (pattern: RegExp): string[][] =>
    uniqueBy(actions.flatMap((action) => action.match(pattern) ?? []).map(namesIn), (names) => names);
  const fields = found(FIELDS);
  return {
    absolute: fields.flatMap((names) => (names.includes('Values') ? [names.slice(names.indexOf('Values') + 1)] : [])),
    relative: [...fields.filter((names) => !names.includes('Values')), ...found(QUOTED_NAMES)],
  };
}
