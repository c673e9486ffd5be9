import { formatPath, isJsonObject } from '../../model/collections/json';
import { handlerTypeOf } from '../../model/probe/probe';
import type { Field } from './fields';
import type { Target } from './targets';

// For the formats that have no merge of their own, so that a person copies the export into the source.

export function settingsOf({ wholes }: Target): Field[] {
  return wholes.filter(({ after }) => after !== null);
}

/** What such a format can only say in words. */
export function instructionsFor(target: Target): string[] {
  const hows = settingsOf(target).map(({ after }) =>
    isJsonObject(after) && handlerTypeOf(after)
      ? 'Each probe takes the place of the old one, whole: a field that is left out has its default.'
      : 'Set the fields that are shown and keep the others, but replace a handler whole.',
  );
  const removals = target.wholes.filter(({ after }) => after === null).map(({ path }) => `Remove ${formatPath(path)}.`);
  return [...new Set(hows), ...removals];
}
