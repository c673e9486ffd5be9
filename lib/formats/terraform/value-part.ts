import { holdsExpression } from '../../model/health-check/expression';
import { isJsonObject, type JsonObject } from '../../model/collections/json';
import { HANDLER_TYPES } from '../../model/probe/probe';
import type { Splice } from '../format';
import { expressionNotEditable } from '../hcl/refusal';
import { changeItems, changeMembers, replaceValue } from '../hcl/splices';
import type { Literal, ObjectValue, Tuple, Value } from '../hcl/tree';
import { changedKeys, editList, jsonOf, probeJson, type ManifestPart } from './part';
import { recordExpression, toWrite, type ResourceContext } from './expressions';
import { fieldIn, type FieldSchema } from './shape';

/** Terraform turns a literal into the type that its place wants. */
function converted({ value }: Literal, field: FieldSchema | undefined): unknown {
  if (value === null) return undefined;
  if (field?.kind === 'text') return String(value);
  if (field?.kind === 'flag') return String(value) === 'true';
  return (field?.kind === 'number' || field?.kind === 'port') && /^-?\d+$/.test(String(value)) ? Number(value) : value;
}

/** Refuses to take away what an expression decides, or to put a handler beside one. */
export function checkRemovals(inner: Map<string, ManifestPart>, keys: string[], after: JsonObject): void {
  const touched = HANDLER_TYPES.some((type) => keys.includes(type));
  const gone = [...keys, ...(touched ? HANDLER_TYPES : [])].filter((key) => (after[key] ?? null) === null);
  const computed = gone.map((key) => inner.get(key)).find((part) => part?.isComputed);
  computed?.edit(undefined);
}

function objectPart(
  context: ResourceContext,
  object: ObjectValue,
  field: FieldSchema | undefined,
): Omit<ManifestPart, 'line'> {
  const inner = new Map<string, ManifestPart>();
  for (const { name, value, line } of object.attributes) {
    const part = valuePart(context, value, fieldIn(field, name));
    if (part.json !== undefined) inner.set(name, { ...part, line });
  }
  const json = field?.kind === 'probe' ? probeJson(inner) : jsonOf(inner);
  const edit = (after: unknown): Splice[] => {
    if (!isJsonObject(after)) return [replaceValue(context.text, object, toWrite(context, after, field))];
    const keys = changedKeys(json, after);
    checkRemovals(inner, keys, after);
    const isEdited = (key: string): boolean => inner.has(key) && (after[key] ?? null) !== null;
    const set = keys
      .filter((key) => !isEdited(key))
      .map((key) => [key, toWrite(context, after[key] ?? undefined, fieldIn(field, key))]);
    return [
      ...keys.filter(isEdited).flatMap((key) => inner.get(key)?.edit(after[key]) ?? []),
      ...changeMembers(context.text, object, { set: Object.fromEntries(set) as JsonObject }),
    ];
  };
  return { json, inner, edit };
}

function tuplePart(context: ResourceContext, tuple: Tuple, field: FieldSchema | undefined): Omit<ManifestPart, 'line'> {
  const inner = tuple.items.map((item) => valuePart(context, item, fieldIn(field)));
  const edit = (after: unknown): Splice[] => {
    // A heredoc cannot share its last line with a comma.
    if (!Array.isArray(after) || (after.length !== inner.length && tuple.items.some(isHeredoc))) {
      return [replaceValue(context.text, tuple, toWrite(context, after, field))];
    }
    const { splices, removed, added } = editList(inner, after);
    const remove = tuple.items.filter((_, index) => removed.includes(index));
    const add = added.map((item) => toWrite(context, item, fieldIn(field)));
    return [...splices, ...changeItems(context.text, tuple, { remove, add })];
  };
  const isHeredoc = ({ start }: Value): boolean => context.text.startsWith('<<', start);
  return { json: inner.map(({ json }) => json ?? null), inner, edit };
}

/** The value of an attribute, or anything inside a `kubernetes_manifest`. */
export function valuePart(context: ResourceContext, value: Value, field: FieldSchema | undefined): ManifestPart {
  const { line } = value;
  switch (value.kind) {
    case 'object':
      return { ...objectPart(context, value, field), line };
    case 'tuple':
      return { ...tuplePart(context, value, field), line };
    case 'literal':
      if (holdsExpression(value.value)) context.lookalikes.add(String(value.value));
      return {
        json: converted(value, field),
        line,
        edit: (after) => [replaceValue(context.text, value, toWrite(context, after, field))],
      };
    case 'expression':
      return {
        json: recordExpression(context, value, field),
        line,
        isComputed: true,
        edit() {
          throw expressionNotEditable(value);
        },
      };
  }
}
