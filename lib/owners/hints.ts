import { truncate } from '../model/text/format';
import type { Manifest } from '../model/kubernetes/manifest';
import { INJECTORS } from './injectors';
import { OPERATORS } from './operator-registry';

const KEYS = new Set([
  ...OPERATORS.flatMap(({ link, skipLabel, pauseLabel }) => [
    link?.nameLabel,
    link?.kindLabel,
    skipLabel,
    pauseLabel,
  ]).filter((key) => key !== undefined),
  ...INJECTORS.map(({ marker }) => marker),
]);
const MAX_VALUE_LENGTH = 253;
/** Shared, since most objects have none. */
const NONE = Object.freeze({});

/** The labels and annotations that an adapter asks about. */
export function hintsOf({ metadata: { labels, annotations } }: Manifest): Readonly<Record<string, string>> {
  let hints: Record<string, string> = NONE;
  for (const key of KEYS) {
    const value = labels?.[key] ?? annotations?.[key];
    if (value !== undefined) hints = { ...hints, [key]: truncate(value, MAX_VALUE_LENGTH) };
  }
  return hints;
}
