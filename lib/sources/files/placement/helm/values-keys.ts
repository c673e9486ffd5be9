import { isJsonObject } from '../../../../model/collections/json';
import { uniqueBy } from '../../../../model/collections/some';
import { keyAt, keysIn, startsWith, type Key, type KeyPath } from '../key-tree';
import type { References } from './template-references';

/** A chart's values as its templates see them. */
export interface ChartValues {
  values: unknown;
  /** Where the values of the subchart that has the workload begin. Empty for the chart's own. */
  scope: KeyPath;
  references: References;
}

const PROBE_WORDS = /probe|health|live|read(y|iness)|startup|check/i;
const RESOURCE_WORDS = /resource|limit|request|memory|cpu/i;
const PROBE_TYPE = /liveness|readiness|startup/i;

/** Whether a key's name, or a parent's, suggests that it is about this field of a container. */
export function isAbout(section: string, path: KeyPath): boolean {
  return (section === 'resources' ? RESOURCE_WORDS : PROBE_WORDS).test(path.join('.'));
}

/** Whether the key is named for another probe, and not for this one. */
export function isForOtherProbe(section: string, path: KeyPath): boolean {
  const own = PROBE_TYPE.exec(section)?.[0];
  return own !== undefined && PROBE_TYPE.test(path.join('.')) && !path.join('.').toLowerCase().includes(own);
}

/** A chart that ranges over its probes names none of them, so the key of one suggests the key of another. */
function renamedFor(section: string, path: KeyPath): KeyPath {
  const own = PROBE_TYPE.exec(section)?.[0] ?? '';
  const inCaseOf = (other: string): string => (/^[A-Z]/.test(other) ? own.charAt(0).toUpperCase() + own.slice(1) : own);
  return [...path.slice(0, -1), String(path.at(-1)).replace(PROBE_TYPE, inCaseOf)];
}

/** Whether the key could be added without replacing a value. */
function isVacant(values: unknown, path: KeyPath): boolean {
  const isOpen = (parent: unknown, step: string | number): boolean =>
    typeof step === 'number' ? Array.isArray(parent) : isJsonObject(parent ?? {});
  return (
    keyAt(values, path) === undefined && path.every((step, depth) => isOpen(keyAt(values, path.slice(0, depth)), step))
  );
}

/** The keys that the workload's chart can see: all that are set, and the absent ones with a name that is `wanted`. */
export function keysOf(chart: ChartValues, section: string, wanted: (name: string) => boolean): Key[] {
  const { values, scope, references } = chart;
  // Helm copies the globals into each subchart, where a write would be overridden.
  const isVisible = (path: KeyPath): boolean =>
    path[0] === 'global' || (startsWith(path, scope) && !path.includes('global'));
  const present = keysIn(values).filter(({ path }) => isVisible(path));

  const absolute = references.absolute.map((names) => (names[0] === 'global' ? names : [...scope, ...names]));
  const mappings = present.filter(({ value }) => isJsonObject(value));
  const components = mappings
    .filter(({ value }) => Object.keys(value as object).some((name) => name === 'image' || isAbout(section, [name])))
    .map(({ path }) => path);
  const blocks = [...mappings.map(({ path }) => path), ...absolute].filter((path) => isAbout(section, path));
  const isWanted = (path: KeyPath): boolean => wanted(String(path.at(-1)));
  const absent = [
    ...absolute.filter(isWanted),
    ...references.relative
      .filter(isWanted)
      .flatMap((names) =>
        (isAbout(section, names.slice(0, 1)) ? [scope, ...components] : blocks).map((parent) => [...parent, ...names]),
      ),
    ...blocks.filter((path) => isForOtherProbe(section, path.slice(-1))).map((path) => renamedFor(section, path)),
  ];
  const vacant = uniqueBy(absent, (path) => path).filter((path) => isWanted(path) && isVacant(values, path));
  return [...present, ...vacant.map((path) => ({ path, value: undefined }))];
}
