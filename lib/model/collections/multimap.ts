/** Sets of values by key. An emptied set is dropped, so that churn leaves nothing behind. */
export class MultiMap<Key, Value> {
  readonly #sets = new Map<Key, Set<Value>>();

  add(key: Key, value: Value): void {
    const set = this.#sets.get(key);
    if (set) set.add(value);
    else this.#sets.set(key, new Set([value]));
  }

  delete(key: Key, value: Value): void {
    const set = this.#sets.get(key);
    if (set?.delete(value) && set.size === 0) this.#sets.delete(key);
  }

  has(key: Key): boolean {
    return this.#sets.has(key);
  }

  keys(): Key[] {
    return [...this.#sets.keys()];
  }

  first(key: Key): Value | undefined {
    return this.#sets.get(key)?.values().next().value;
  }

  get(key: Key): Value[] {
    return [...(this.#sets.get(key) ?? [])];
  }
}
