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
const LOOKS_UP = /\b(?:dig|index|get|hasKey|pluck)\b/;
const QUOTED_NAMES = /(?:"[\w-]+"\s*)+/g;

function namesIn(text: string): string[] {
  return text.match(/[\w-]+/g) ?? [];
}

function chainsIn(texts: string[], pattern: RegExp): string[][] {
  return uniqueBy(texts.flatMap((text) => text.match(pattern) ?? []).map(namesIn), (names) => names);
}

export function referencesIn(templates: readonly string[]): References {
  const actions = templates.flatMap((text) => text.match(ACTION) ?? []);
  // The name of a helper has dots too.
  const fields = chainsIn(
    actions.map((action) => action.replace(/"[^"]*"/g, '')),
    FIELDS,
  );
  const looked = chainsIn(
    actions.filter((action) => LOOKS_UP.test(action)),
    QUOTED_NAMES,
  );
  return {
    absolute: fields.flatMap((names) => (names.includes('Values') ? [names.slice(names.indexOf('Values') + 1)] : [])),
    relative: [...fields.filter((names) => !names.includes('Values')), ...looked],
  };
}
