import { isJsonObject } from '../../../../model/collections/json';
import { uniqueBy } from '../../../../model/collections/some';
import { childrenOf, isUnset, keyAt, keysIn, startsWith, type Key, type KeyPath } from '../key-tree';
import type { References } from './template-references';

/** A chart's values as its templates see them. */
export interface ChartValues {
  values: unknown;
  /** Where the values of the subchart that has the workload begin. Empty for the chart's own. */
  scope: KeyPath;
  references: References;
}

export const SWITCH_NAME = /enable|disable/i;
export const FIELD_NAME = /seconds|threshold|timeout|delay|period|interval|path|port|scheme|command|preset/i;
/** Names under which a part of a probe may be. */
export const PART_NAME = /^(httpGet|tcpSocket|grpc|exec|spec|config|settings)$/;
const PROBE_WORDS = /probe|health|live|read(y|iness)|startup|check/i;
const RESOURCE_WORDS = /resources|limits|requests|memory|cpu/i;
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
export function renamedFor(section: string, path: KeyPath): KeyPath {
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

/** Helm gives each subchart's values a copy of the globals, which tells them from the chart's own. */
function visibleKeys({ values, scope }: ChartValues): Key[] {
  const all = keysIn(values);
  const subcharts = all
    .filter(({ path }) => path.length === scope.length + 2 && path.at(-1) === 'global')
    .map(({ path }) => path.slice(0, -1));
  const isOwn = (path: KeyPath): boolean =>
    startsWith(path, scope) && !path.includes('global') && !subcharts.some((subchart) => startsWith(path, subchart));
  return all.filter(({ path }) => path[0] === 'global' || isOwn(path));
}

/** A template may range over such a block, and would take any other key in it for a probe. */
function listsProbes(value: unknown): boolean {
  return (
    !isUnset(value) && childrenOf(value).every(([name, inner]) => PROBE_TYPE.test(String(name)) && isJsonObject(inner))
  );
}

/** The keys that the workload's chart can see: all that are set, and the absent ones with a name that is `wanted`. */
export function keysOf(chart: ChartValues, section: string, wanted: (name: string) => boolean): Key[] {
  const { values, scope, references } = chart;
  const nameOf = (path: KeyPath): string => String(path.at(-1));
  const present = visibleKeys(chart);
  const absolute = references.absolute.map((names) => (names[0] === 'global' ? names : [...scope, ...names]));
  const mappings = present.filter(({ value }) => isJsonObject(value));
  const components = mappings
    .filter(({ value }) => childrenOf(value).some(([name]) => name === 'image' || isAbout(section, [name])))
    .map(({ path }) => path);
  const blocks = [
    ...mappings.filter(({ value }) => !listsProbes(value)).map(({ path }) => path),
    ...absolute.filter(
      (path) => !FIELD_NAME.test(nameOf(path)) && !SWITCH_NAME.test(nameOf(path)) && keyAt(values, path) === undefined,
    ),
  ].filter((path) => isAbout(section, path));
  const partNames = references.relative.filter((names) => names.length === 1 && PART_NAME.test(nameOf(names)));
  const parts = blocks
    .filter((path) => PROBE_TYPE.test(nameOf(path)))
    .flatMap((path) => partNames.map((names) => [...path, ...names]));
  const parentsFor = (names: string[]): KeyPath[] => {
    if (isAbout(section, names.slice(0, 1))) return [scope, ...components];
    return names.length === 1 && FIELD_NAME.test(nameOf(names)) ? [...blocks, ...parts] : blocks;
  };
  const isWanted = (path: KeyPath): boolean => wanted(nameOf(path));
  const absent = [
    ...absolute,
    ...references.relative
      .filter(isWanted)
      .flatMap((names) => parentsFor(names).map((parent) => [...parent, ...names])),
    ...blocks.filter((path) => isForOtherProbe(section, path.slice(-1))).map((path) => renamedFor(section, path)),
  ];
  const vacant = uniqueBy(absent.filter(isWanted), (path) => path).filter((path) => isVacant(values, path));
  return [...present, ...vacant.map((path) => ({ path, value: undefined }))];
}
