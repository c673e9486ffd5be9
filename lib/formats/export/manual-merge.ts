import { formatPath, isJsonObject } from '../../model/collections/json';
import { handlerTypeOf } from '../../model/probe/probe';
import type { ExportField } from './fields';
import type { ExportTarget } from './targets';

// For the formats that have no merge of their own, so that a person copies the export into the source.

export function settingsOf({ wholeFields }: ExportTarget): ExportField[] {
  return wholeFields.filter(({ after }) => after !== null);
}

/** What such a format can only say in words. */
export function instructionsFor(target: ExportTarget): string[] {
  const hows = settingsOf(target).map(({ after }) =>
    isJsonObject(after) && handlerTypeOf(after)
      ? 'Replace each old probe completely. A field that is left out gets its default.'
      : 'Set the fields that are shown and keep the others, but replace a handler completely.',
  );
  const removals = target.wholeFields
    .filter(({ after }) => after === null)
    .map(({ path }) => `Remove ${formatPath(path)}.`);
  return [...new Set(hows), ...removals];
}
