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
  const copy = (Array.isArray(fresh) ? fresh.slice() : { ...fresh }) as Record<string, unknown>;
  let same = keys.length === knownKeys.length;
  for (const [index, key] of keys.entries()) {
    if (key === knownKeys[index]) copy[key] = shareWith(fresh[key], known[key]);
    same &&= key === knownKeys[index] && Object.is(copy[key], known[key]);
  }
  return (same ? known : copy) as Value;
}
