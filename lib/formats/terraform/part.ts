import { expressionAsText } from '../../model/health-check/expression';
import { indexOfName, sameJson, valueAt, type FieldPath, type JsonObject } from '../../model/collections/json';
import { HANDLER_TYPES, handlerTypeOf, TIMING_FIELDS, type Probe } from '../../model/probe/probe';
import type { Splice } from '../format';
import type { Body } from '../hcl/tree';
import { fieldIn, type FieldSchema, type BlockSchema } from './shape';

/** One field of a manifest, tied to the place in the file that writes it. */
export interface ManifestPart {
  json: unknown;
  line: number;
  inner?: Map<string, ManifestPart> | ManifestPart[];
  /** An expression decides whether it is there at all, or what all of it is. Its `edit` always refuses. */
  isComputed?: true;
  isDynamic?: true;
  /** The block that writes it, in a typed resource. */
  body?: Body;
  /** Called only with something other than `json`. Throws an UnsupportedEdit where there is no such edit. */
  edit(after: unknown): Splice[];
}

export function jsonOf(inner: Map<string, ManifestPart>): JsonObject {
  return Object.fromEntries([...inner].flatMap(([key, { json }]) => (json === undefined ? [] : [[key, json]])));
}

export function changedKeys(before: JsonObject, after: JsonObject): string[] {
  return Object.keys({ ...before, ...after }).filter((key) => !sameJson(before[key], after[key]));
}

/** The parts along a path, as far as it is written. */
export function partsAlong(part: ManifestPart, [step, ...rest]: FieldPath): [ManifestPart, ...ManifestPart[]] {
  const { inner, json } = part;
  if (step === undefined || !inner) return [part];
  const isList = Array.isArray(inner);
  const next = typeof step === 'string' ? !isList && inner.get(step) : isList && inner[indexOfName(json, step.name)];
  return next ? [part, ...partsAlong(next, rest)] : [part];
}

function unknownObject(shape: BlockSchema, written: string): JsonObject {
  const fields = Object.entries(shape).filter(([, { onlyIfWritten }]) => !onlyIfWritten);
  return Object.fromEntries(fields.map(([key, field]) => [key, unknownAs(field, written)]));
}

/** What a field is when an expression stands for all of it: unknown throughout, and nowhere a default. */
export function unknownAs(field: FieldSchema | undefined, written: string): unknown {
  const text = expressionAsText(written);
  switch (field?.kind) {
    case undefined:
    case 'text':
    case 'port':
      return text;
    case 'number':
      return written;
    case 'hint':
    case 'flag':
      return undefined;
    case 'map':
      return { [text]: text };
    case 'texts':
    case 'blocks':
      return [unknownAs(fieldIn(field), written)];
    case 'probe':
      return Object.fromEntries(TIMING_FIELDS.map((key) => [key, written]));
    case 'block':
      return unknownObject(field.shape, written);
  }
}

/** Where expressions choose between handlers, a probe has none that is known. */
export function probeJson(inner: Map<string, ManifestPart>): JsonObject {
  const handlers = HANDLER_TYPES.flatMap((type) => inner.get(type) ?? []);
  const isUndecided = handlers.some((part) => part.isComputed && (handlers.length > 1 || !part.inner));
  return jsonOf(new Map([...inner].filter(([, part]) => !isUndecided || !handlers.includes(part))));
}

/** Whether an expression stands for, or chooses, the handler of the probe at this path. */
export function hidesHandler(root: ManifestPart, probePath: FieldPath): boolean {
  const probe = valueAt(root.json, probePath) as Probe | undefined;
  if (!probe || handlerTypeOf(probe)) return false;
  return HANDLER_TYPES.some((type) => partsAlong(root, [...probePath, type]).at(-1)?.isComputed);
}

/** Whether the part at this path, or any inside it, is a `dynamic` block. */
export function holdsDynamic(root: ManifestPart, path: FieldPath): boolean {
  const search = ({ isDynamic, inner }: ManifestPart): boolean =>
    isDynamic ?? [...(inner?.values() ?? [])].some(search);
  const part = partsAlong(root, path)[path.length];
  return part !== undefined && search(part);
}

export interface ListEdit {
  splices: Splice[];
  /** Indexes of the items that go. */
  removed: number[];
  /** To come after the last. */
  added: unknown[];
}

/** Edits a list item by item. One that gets shorter loses its items from where it first differs. */
export function editList(items: ManifestPart[], after: unknown[]): ListEdit {
  const differs = items.findIndex(({ json }, index) => !sameJson(json, after[index]));
  const removed = Array.from({ length: Math.max(0, items.length - after.length) }, (_, index) => differs + index);
  const kept = items.filter((_, index) => !removed.includes(index));
  const splices = kept.flatMap((item, index) => (sameJson(item.json, after[index]) ? [] : item.edit(after[index])));
  return { splices, removed, added: after.slice(kept.length) };
}
