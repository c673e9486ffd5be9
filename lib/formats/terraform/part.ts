import { expressionAsNumber, expressionAsText } from '../../model/expression';
import { indexOfName, sameJson, type FieldPath, type JsonObject } from '../../model/json';
import { HANDLER_TYPES, TIMING_FIELDS } from '../../model/probe';
import type { Splice } from '../format';
import { fieldIn, type Field } from './shape';

/** One field of a manifest, tied to the place in the file that writes it. */
export interface Part {
  json: unknown;
  line: number;
  inner?: Map<string, Part> | Part[];
  /** The expression that decides whether it is there at all, or what all of it is. */
  decidedBy?: string;
  /** Called only with something other than `json`. Throws a Refusal where there is no such edit. */
  edit(after: unknown): Splice[];
}

export function jsonOf(inner: Map<string, Part>): JsonObject {
  return Object.fromEntries([...inner].flatMap(([key, { json }]) => (json === undefined ? [] : [[key, json]])));
}

export function changedKeys(before: JsonObject, after: JsonObject): string[] {
  return Object.keys({ ...before, ...after }).filter((key) => !sameJson(before[key], after[key]));
}

export function lineOf(part: Part, [step, ...rest]: FieldPath): number {
  const { inner, json, line } = part;
  if (step === undefined || !inner) return line;
  const isList = Array.isArray(inner);
  const next = typeof step === 'string' ? !isList && inner.get(step) : isList && inner[indexOfName(json, step.name)];
  return next ? lineOf(next, rest) : line;
}

/** What a field is when an expression stands for all of it: unknown throughout, and nowhere a default. */
export function unknownAs(field: Field | undefined, written: string): unknown {
  const text = expressionAsText(written);
  switch (field?.kind) {
    case undefined:
    case 'text':
      return text;
    case 'number':
      return expressionAsNumber(written);
    case 'flag':
      return undefined;
    case 'map':
      return { [text]: text };
    case 'texts':
    case 'blocks':
      return [unknownAs(fieldIn(field), written)];
    case 'probe':
      return Object.fromEntries([...TIMING_FIELDS, 'unknownHandler'].map((key) => [key, expressionAsNumber(written)]));
    case 'block':
      return Object.fromEntries(Object.entries(field.shape).map(([key, inner]) => [key, unknownAs(inner, written)]));
  }
}

/** A probe's JSON, in which handlers that expressions choose between give way to one that is unknown. */
export function probeJson(inner: Map<string, Part>): JsonObject {
  const json = jsonOf(inner);
  const handlers = HANDLER_TYPES.flatMap((type) => inner.get(type) ?? []);
  const undecided = handlers.find((part) => part.decidedBy && (handlers.length > 1 || !part.inner));
  if (!undecided?.decidedBy) return json;
  for (const type of HANDLER_TYPES) delete json[type];
  return { ...json, unknownHandler: expressionAsNumber(undecided.decidedBy) };
}

export interface ListEdit {
  splices: Splice[];
  /** Indexes of the items that go. */
  removed: number[];
  /** To come after the last. */
  added: unknown[];
}

/** Edits a list item by item. One that gets shorter loses its items from where it first differs. */
export function editList(items: Part[], after: unknown[]): ListEdit {
  const differs = items.findIndex(({ json }, index) => !sameJson(json, after[index]));
  const removed = Array.from({ length: Math.max(0, items.length - after.length) }, (_, index) => differs + index);
  const kept = items.filter((_, index) => !removed.includes(index));
  const splices = kept.flatMap((item, index) => (sameJson(item.json, after[index]) ? [] : item.edit(after[index])));
  return { splices, removed, added: after.slice(kept.length) };
}
