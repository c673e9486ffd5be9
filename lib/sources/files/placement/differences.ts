import { isJsonObject, sameJson } from '../../../model/collections/json';
import { amountOf } from '../../../model/kubernetes/quantity';
import { DEFAULT_TIMING } from '../../../model/probe/probe';
import { childOf, childrenOf, formatKey, type KeyPath } from './key-tree';

export interface Difference {
  path: KeyPath;
  before: unknown;
  after: unknown;
}

/** By the path within a probe. */
const PROBE_DEFAULTS = new Map<string, unknown>([
  ...Object.entries(DEFAULT_TIMING),
  ['httpGet.path', '/'],
  ['httpGet.scheme', 'HTTP'],
]);

/** Whether the two are compared member by member. A list that grows or shrinks is one difference. */
export function haveSameShape(a: unknown, b: unknown): boolean {
  return (isJsonObject(a) && isJsonObject(b)) || (Array.isArray(a) && Array.isArray(b) && a.length === b.length);
}

export function stepsOf(...values: unknown[]): (string | number)[] {
  return [...new Set(values.flatMap(childrenOf).map(([step]) => step))];
}

export function differencesOf(before: unknown, after: unknown, path: KeyPath = []): Difference[] {
  if (before === after) return [];
  if (!haveSameShape(before, after)) return [{ path, before, after }];
  return stepsOf(before, after).flatMap((step) =>
    differencesOf(childOf(before, step), childOf(after, step), [...path, step]),
  );
}

/** What Kubernetes uses where a container leaves this field out. */
export function defaultAt([section, ...field]: KeyPath): unknown {
  return String(section).endsWith('Probe') ? PROBE_DEFAULTS.get(formatKey(field)) : undefined;
}

function meaningOf(value: unknown, path: KeyPath): unknown {
  if (Array.isArray(value)) return value.length > 0 ? value : undefined;
  if (isJsonObject(value)) {
    const entries = Object.entries(value).map(([name, inner]) => [name, meaningOf(inner, [...path, name])]);
    const set = entries.filter(([, inner]) => inner !== undefined);
    // An empty probe or handler is not absent, but invalid.
    return set.length > 0 || path[0] !== 'resources' ? Object.fromEntries(set) : undefined;
  }
  if (path[0] === 'resources') return amountOf(value) ?? value ?? undefined;
  return value === defaultAt(path) ? undefined : value || undefined;
}

/** Whether Kubernetes takes two values of this field of a container for the same. */
export function meanTheSame(a: unknown, b: unknown, path: KeyPath): boolean {
  return sameJson(meaningOf(a, path), meaningOf(b, path));
}
