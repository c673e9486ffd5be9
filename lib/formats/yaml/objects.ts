import { isJsonObject, type JsonObject } from '../../model/collections/json';
import { compose } from './compose';
import { collectionsIn, type JsonValue } from './json-values';
import { pairOf, type Node } from './nodes';

/** A value in a document, which may be an object, a List of them or anything else. */
export interface Place {
  value: unknown;
  node(): Node;
  /** Those of the objects and lists that it holds: as an array, or as a List. */
  items(): Place[];
}

export interface Found {
  manifest: JsonObject;
  place: Place;
}

export function placeOfNode(node: Node): Place {
  const items = (): Place[] => {
    const list = node.kind === 'mapping' ? pairOf(node, 'items')?.node : node;
    if (list?.kind === 'sequence') return list.members.map((member) => placeOfNode(member.node));
    // The items came through an alias.
    const values = (isJsonObject(node.value) ? node.value.items : node.value) as unknown[];
    return values.map((value) => placeOfNode({ ...node, kind: 'alias', value }));
  };
  return { value: node.value, node: () => node, items };
}

/** Its nodes are not built until a line or an edit is asked for. */
export function placeOfJson(text: string, { value, start, end }: JsonValue): Place {
  let node: Node | undefined;
  const items = (): Place[] => {
    const inside = collectionsIn(text, { start: start + 1, end: end - 1 });
    if (Array.isArray(value)) {
      const values = value.filter((item) => typeof item === 'object' && item !== null);
      return inside.map((span, index) => placeOfJson(text, { ...span, value: values[index] }));
    }
    const list = inside.findLast((span, index) =>
      /"items"\s*:\s*$/.test(text.slice(inside[index - 1]?.end ?? start, span.start)),
    );
    return list ? placeOfJson(text, { ...list, value: (value as JsonObject).items }).items() : [];
  };
  return { value, node: () => (node ??= compose(text, { start, end })[0] as Node), items };
}

export function objectsIn(place: Place, implied: JsonObject = {}): Found[] {
  const { value } = place;
  if (Array.isArray(value)) return place.items().flatMap((item) => objectsIn(item));
  if (!isJsonObject(value)) return [];
  const manifest = { ...implied, ...value };
  const { apiVersion, kind, items } = manifest;
  if (!Array.isArray(items) || typeof kind !== 'string' || !kind.endsWith('List')) return [{ manifest, place }];
  // The items of a PodList, unlike those of a List, do not say what they are.
  const itemKind = kind.slice(0, -'List'.length);
  return place.items().flatMap((item) => objectsIn(item, itemKind ? { apiVersion, kind: itemKind } : {}));
}
