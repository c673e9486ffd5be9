import { ProbedeckError } from '../../model/api/errors';
import { isJsonObject, sameJson, type JsonObject } from '../../model/collections/json';
import { applySplices, type Entry, type Splice } from '../format';
import { compose } from './compose';
import { draftEdit, type Sharing } from './editor';
import { Flaw } from './yaml-error';
import type { Span } from './lines';
import { offsetOf, type Node } from './nodes';
import { objectsIn, placeOfNode, type Found } from './objects';

/** One document of a file, with all the objects in it. */
export interface Document {
  text: string;
  span: Span;
  objects: Found[];
  template?: string;
  lineAt(offset: number): number;
}

function whyLocked(sharing: Sharing, lineAt: Document['lineAt']): string {
  const line = lineAt(sharing.at);
  if (sharing.by === 'anchor')
    return `What begins at line ${line} has an anchor (&) that line ${lineAt(sharing.usedAt)} uses, so the edit would reach that too. Write one of the two out in full first.`;
  if (sharing.by === 'alias')
    return `Line ${line} is an alias (*), so the edit would reach everything that shares its anchor. Write it out in full first.`;
  return `The merge key (<<) at line ${line} brings this in, so it cannot be removed here alone. Write the keys out in full first.`;
}

function readsAs({ text, span }: Document, splices: Splice[], expected: JsonObject[]): boolean {
  const edited = applySplices(text, splices);
  try {
    const roots = compose(edited, { start: span.start, end: span.end + edited.length - text.length });
    const manifests = roots.flatMap((root) => objectsIn(placeOfNode(root))).map(({ manifest }) => manifest);
    return sameJson(manifests, expected);
  } catch (error) {
    if (error instanceof Flaw) return false;
    throw error;
  }
}

/** Less what its List says on its behalf. */
function asWritten(after: JsonObject, manifest: JsonObject, { value }: Node): JsonObject {
  const isImplied = (key: string): boolean => key in manifest && isJsonObject(value) && !(key in value);
  return Object.fromEntries(Object.entries(after).filter(([key]) => !isImplied(key)));
}

export function entryOf(document: Document, found: Found): Entry {
  const { text, objects, template, lineAt } = document;
  const { manifest, place } = found;
  return {
    manifest,
    template,
    lineOf: (path) => lineAt(offsetOf(place.node(), path)),
    edit(after) {
      const node = place.node();
      const { splices, sharings } = draftEdit(text, node, asWritten(after, manifest, node));
      const [sharing] = sharings;
      const expected = (): JsonObject[] => objects.map((object) => (object === found ? after : object.manifest));
      if (sharing && !readsAs(document, splices, expected()))
        throw new ProbedeckError('locked', whyLocked(sharing, lineAt));
      return splices;
    },
  };
}
