export type JsonObject = Record<string, unknown>;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function withSortedKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!isJsonObject(value)) return value;
  const keys = Object.keys(value).sort();
  return Object.fromEntries(keys.map((key) => [key, withSortedKeys(value[key])]));
}

/** JSON text that does not depend on the order of keys. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(withSortedKeys(value ?? null));
}

export function sameJson(a: unknown, b: unknown): boolean {
  return a === b || canonicalJson(a) === canonicalJson(b);
}

/** A key of an object, an index of a list in digits, or the entry of a list that has this name. */
export type PathStep = string | { name: string };
export type FieldPath = readonly PathStep[];

export function indexOfName(list: unknown, name: string): number {
  return Array.isArray(list) ? list.findIndex((entry) => isJsonObject(entry) && entry.name === name) : -1;
}

export function valueAt(root: unknown, path: FieldPath): unknown {
  return path.reduce<unknown>((value, step) => {
    if (typeof step !== 'string') return Array.isArray(value) ? value[indexOfName(value, step.name)] : undefined;
    if (Array.isArray(value)) return /^\d+$/.test(step) ? value[Number(step)] : undefined;
    return isJsonObject(value) && Object.hasOwn(value, step) ? value[step] : undefined;
  }, root);
}

/** Undefined for an empty string too, which Kubernetes takes as unset. */
export function stringAt(root: unknown, path: FieldPath): string | undefined {
  const value = valueAt(root, path);
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** Empty where there is no list. */
export function listAt(root: unknown, path: FieldPath): unknown[] {
  const value = valueAt(root, path);
  return Array.isArray(value) ? value : [];
}

/** "spec.containers[name=app].livenessProbe" */
export function formatPath(path: FieldPath): string {
  const steps = path.map((step) => (typeof step === 'string' ? `.${step}` : `[name=${step.name}]`));
  return steps.join('').replace(/^\./, '');
}

/** A copy with every string in it passed through `replace`. */
export function mapStrings<Value>(value: Value, replace: (text: string) => string): Value {
  return JSON.parse(JSON.stringify(value), (_key, inner: unknown) =>
    typeof inner === 'string' ? replace(inner) : inner,
  ) as Value;
}

/** The same JSON, with the matching characters written as \u escapes. They must occur only inside strings. */
export function escapeInJson(json: string, characters: RegExp): string {
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return json.replace(characters, (character) => character.split('').map(escape).join(''));
}
