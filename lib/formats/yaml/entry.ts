import { ProbedeckError } from '../../model/api/errors';
import { isJsonObject, sameJson, type JsonObject } from '../../model/collections/json';
import { applySplices, type Entry, type Splice } from '../format';
import { compose } from './compose';
import { planEdit, type SharedValue } from './editor';
import { YamlError } from './yaml-error';
import type { TextRange } from './lines';
import { isBlockScalarAt, offsetOf, type Node } from './nodes';
import { objectsIn, valueOfNode, type FoundObject } from './objects';

/** One document of a file, with all the objects in it. */
export interface YamlDocument {
  text: string;
  span: TextRange;
  objects: FoundObject[];
  template?: string;
  lineAt(offset: number): number;
}

export function whyLocked(shared: SharedValue, lineAt: YamlDocument['lineAt']): string {
  const line = lineAt(shared.at);
  if (shared.by === 'anchor')
    return `The value at line ${line} has an anchor (&) that line ${lineAt(shared.usedAt)} uses, so the edit would change both. Replace the alias with a copy of the value first.`;
  if (shared.by === 'alias')
    return `Line ${line} is an alias (*), so the edit would change everything that shares its anchor. Replace it with a copy of the value first.`;
  return `The merge key (<<) at line ${line} adds this field, so it cannot be removed only here. Replace the merge key with the keys that it adds first.`;
}

function readsAs({ text, span }: YamlDocument, splices: Splice[], expected: JsonObject[]): boolean {
  const edited = applySplices(text, splices);
  try {
    const roots = compose(edited, { start: span.start, end: span.end + edited.length - text.length });
    const manifests = roots.flatMap((root) => objectsIn(valueOfNode(root))).map(({ manifest }) => manifest);
    return sameJson(manifests, expected);
  } catch (error) {
    if (error instanceof YamlError) return false;
    throw error;
  }
}

/** Without the apiVersion and kind that it gets from its List. */
function asWritten(after: JsonObject, manifest: JsonObject, { value }: Node): JsonObject {
  const isImplied = (key: string): boolean => key in manifest && isJsonObject(value) && !(key in value);
  return Object.fromEntries(Object.entries(after).filter(([key]) => !isImplied(key)));
}

export function entryOf(document: YamlDocument, found: FoundObject): Entry {
  const { text, objects, template, lineAt } = document;
  const { manifest, located } = found;
  return {
    manifest,
    template,
    lineOf: (path) => lineAt(offsetOf(located.node(), path)),
    isBlockText: (path) => isBlockScalarAt(located.node(), path),
    edit(after) {
      const node = located.node();
      const { splices, sharedValues } = planEdit(text, node, asWritten(after, manifest, node));
      const [shared] = sharedValues;
      const expected = (): JsonObject[] => objects.map((object) => (object === found ? after : object.manifest));
      if (shared && !readsAs(document, splices, expected()))
        throw new ProbedeckError('locked', whyLocked(shared, lineAt));
      return splices;
    },
  };
}
