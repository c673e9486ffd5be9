import type { Labels } from '../model/kubernetes/records';
import { MultiMap } from '../model/collections/multimap';

function indexKey(namespace: string, keys: string[], labels: Labels): string {
  return JSON.stringify([namespace, keys, keys.map((key) => labels[key])]);
}

/**
 * Finds what selects a set of labels. Selectors come in few shapes (sets of keys), and each shape takes one lookup,
 * so the work does not grow with the number of selectors.
 */
export class SelectorIndex<Value> {
  readonly #byKey = new MultiMap<string, Value>();
  readonly #byShape = new MultiMap<string, Value>();
  readonly #shapes = new MultiMap<string, string>();

  index(namespace: string, selector: Labels, value: Value, action: 'add' | 'delete'): void {
    const keys = Object.keys(selector).sort();
    const shape = JSON.stringify(keys);
    this.#byKey[action](indexKey(namespace, keys, selector), value);
    this.#byShape[action](namespace + shape, value);
    this.#shapes[this.#byShape.has(namespace + shape) ? 'add' : 'delete'](namespace, shape);
  }

  selecting(namespace: string, labels: Labels): Value[] {
    return this.#shapes
      .get(namespace)
      .flatMap((shape) => this.#byKey.get(indexKey(namespace, JSON.parse(shape) as string[], labels)));
  }
}
