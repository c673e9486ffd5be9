function isComposite(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

/**
 * An equal of `fresh`, down to the order of its keys, that reuses every part of `known` that it can: `known` itself
 * where nothing differs. Takes plain objects and arrays, and changes neither.
 */
export function shareWith<Value>(fresh: Value, known: unknown): Value {
  // Equal strings are still two in memory.
  if (Object.is(fresh, known)) return known as Value;
  if (!isComposite(fresh) || !isComposite(known) || Array.isArray(fresh) !== Array.isArray(known)) return fresh;

  const [keys, knownKeys] = [Object.keys(fresh), Object.keys(known)];
  const values = keys.map((key, index) => (key === knownKeys[index] ? shareWith(fresh[key], known[key]) : fresh[key]));
  const isKept = (key: string, index: number): boolean => key === keys[index] && Object.is(values[index], known[key]);
  if (keys.length === knownKeys.length && knownKeys.every(isKept)) return known as Value;
  if (Array.isArray(fresh)) return values as Value;
  const copy: Record<string, unknown> = { ...fresh };
  keys.forEach((key, index) => (copy[key] = values[index]));
  return copy as Value;
}
