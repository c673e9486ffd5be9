import { isJsonObject, type JsonObject } from '../../model/collections/json';
import { compose } from './compose';
import { collectionsIn, type JsonValue } from './json-values';
import { pairOf, type Node } from './nodes';

/** A value in a document, which may be an object, a List of them or anything else. */
export interface DocumentValue {
  value: unknown;
  node(): Node;
  /** Its items, if it is an array or a List. */
  items(): DocumentValue[];
}

export interface FoundObject {
  manifest: JsonObject;
  located: DocumentValue;
}

export function valueOfNode(node: Node): DocumentValue {
  const items = (): DocumentValue[] => {
    const list = node.kind === 'mapping' ? pairOf(node, 'items')?.node : node;
    if (list?.kind === 'sequence') return list.members.map((member) => valueOfNode(member.node));
    // The items came through an alias.
    const values = (isJsonObject(node.value) ? node.value.items : node.value) as unknown[];
    return values.map((value) => valueOfNode({ ...node, kind: 'alias', value }));
  };
  return { value: node.value, node: () => node, items };
}

/** Its nodes are not built until a line or an edit is asked for. */
export function valueOfJson(text: string, { value, start, end }: JsonValue): DocumentValue {
  let node: Node | undefined;
  const items = (): DocumentValue[] => {
    const inside = collectionsIn(text, { start: start + 1, end: end - 1 });
    if (Array.isArray(value)) {
      const values = value.filter((item) => typeof item === 'object' && item !== null);
      return inside.map((span, index) => valueOfJson(text, { ...span, value: values[index] }));
    }
    const list = inside.findLast((span, index) =>
      /"items"\s*:\s*$/.test(text.slice(inside[index - 1]?.end ?? start, span.start)),
    );
    return list ? valueOfJson(text, { ...list, value: (value as JsonObject).items }).items() : [];
  };
  return { value, node: () => (node ??= compose(text, { start, end })[0] as Node), items };
}

export function objectsIn(located: DocumentValue, implied: JsonObject = {}): FoundObject[] {
  const { value } = located;
  if (Array.isArray(value)) return located.items().flatMap((item) => objectsIn(item));
  if (!isJsonObject(value)) return [];
  const manifest = { ...implied, ...value };
  const { apiVersion, kind, items } = manifest;
  if (!Array.isArray(items) || typeof kind !== 'string' || !kind.endsWith('List')) return [{ manifest, located }];
  // The items of a PodList, unlike those of a List, do not say what they are.
  const itemKind = kind.slice(0, -'List'.length);
  return located.items().flatMap((item) => objectsIn(item, itemKind ? { apiVersion, kind: itemKind } : {}));
}
