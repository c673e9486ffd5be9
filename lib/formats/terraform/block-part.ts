import { isJsonObject, type JsonObject } from '../../model/collections/json';
import type { Splice } from '../format';
import { blankStrings } from '../hcl/blank';
import type { NewBlock } from '../hcl/print';
import { UnsupportedEdit } from '../hcl/refusal';
import { changeMembers } from '../hcl/splices';
import { blockAt, valueOf, type Block } from '../hcl/tree';
import { changedKeys, editList, jsonOf, probeJson, unknownAs, type ManifestPart } from './part';
import { toWrite, type ResourceContext } from './expressions';
import { fieldIn, nameOf, newBlock, type FieldSchema, type BlockSchema } from './shape';
import { checkRemovals, valuePart } from './value-part';

type BlockField = Extract<FieldSchema, { shape: BlockSchema }>;

function blocksNamed({ blocks }: Block, name: string): Block[] {
  return blocks.filter(({ type, labels }) => (type === 'dynamic' ? labels[0] : type) === name);
}

function refuse(reason: string): () => never {
  return () => {
    throw new UnsupportedEdit(reason);
  };
}

/** What a field is where only the `for_each` of a dynamic block is left to go by. */
function unknownBy({ text }: ResourceContext, dynamic: Block, field: FieldSchema): unknown {
  const each = valueOf(dynamic, 'for_each');
  return unknownAs(field, each ? blankStrings(text.slice(each.start, each.end)) : 'for_each');
}

function dynamicPart(context: ResourceContext, dynamic: Block, field: BlockField): ManifestPart {
  const content = blockAt(dynamic, 'content');
  return {
    ...(content
      ? blockPart({ ...context, inDynamic: true }, content, field)
      : { json: unknownBy(context, dynamic, field) }),
    line: dynamic.line,
    isComputed: true,
    isDynamic: true,
    edit: refuse(`The block on line ${dynamic.line} is dynamic, so Probedeck does not edit it. Edit the file by hand.`),
  };
}

function nestedPart(context: ResourceContext, blocks: [Block, ...Block[]], field: BlockField): ManifestPart {
  const itemField = field.kind === 'blocks' ? { ...field, kind: 'block' as const } : field;
  const items = blocks.map((one) => (one.type === 'dynamic' ? dynamicPart : blockPart)(context, one, itemField));
  const { line } = blocks[0];
  // Its holder edits a list, since that may add and remove blocks.
  if (field.kind === 'blocks') return { json: items.map(({ json }) => json), line, inner: items, edit: () => [] };
  const dynamic = blocks.find(({ type }) => type === 'dynamic');
  if (items.length === 1 || !dynamic) return items[0] as ManifestPart;
  return { ...dynamicPart(context, dynamic, field), inner: undefined, json: unknownBy(context, dynamic, field) };
}

function fieldPart(
  context: ResourceContext,
  holder: Block,
  name: string,
  field: FieldSchema,
): ManifestPart | undefined {
  const value = valueOf(holder, name);
  if (value) return valuePart(context, value, field);
  const [first, ...rest] = blocksNamed(holder, name);
  if (first && 'shape' in field) return nestedPart(context, [first, ...rest], field);
  const edit = refuse(`Probedeck does not edit ${name}.`);
  // Before version 2 of the provider, `limits` and `requests` were blocks.
  if (first && field.kind === 'map') return { ...valuePart(context, { ...first, kind: 'object' }, field), edit };
  return field.fallback === undefined ? undefined : { json: field.fallback, line: holder.line, edit };
}

function editBlock(
  context: ResourceContext,
  holder: Block,
  own: BlockField,
  part: Omit<ManifestPart, 'edit'>,
  after: JsonObject,
): Splice[] {
  const inner = part.inner as Map<string, ManifestPart>;
  const keys = changedKeys(part.json as JsonObject, after);
  checkRemovals(inner, keys, after);
  const splices: Splice[] = [];
  const changes = { set: {} as JsonObject, addBlocks: [] as NewBlock[], removeBlocks: [] as Block[] };
  for (const key of keys) {
    const [field, present, wanted] = [fieldIn(own, key), inner.get(key), after[key] ?? undefined];
    if (!field) throw new UnsupportedEdit(`Probedeck does not edit ${key}.`);
    const name = nameOf(key, field);
    const add = (shape: BlockSchema, items: unknown[]): void => {
      const written = items.map((item) => toWrite(context, item, fieldIn(field)) as JsonObject);
      changes.addBlocks.push(...written.map((item) => newBlock(name, shape, item)));
    };
    if (field.kind === 'blocks' && !valueOf(holder, name)) {
      const items = (present?.inner ?? []) as ManifestPart[];
      const { removed, added, ...edited } = editList(items, (wanted ?? []) as unknown[]);
      removed
        .map((index) => items[index])
        .find((item) => item?.isComputed)
        ?.edit(undefined);
      splices.push(...edited.splices);
      changes.removeBlocks.push(...blocksNamed(holder, name).filter((_, index) => removed.includes(index)));
      add(field.shape, added);
    } else if (present && wanted !== undefined) splices.push(...present.edit(wanted));
    else if (!('shape' in field) || valueOf(holder, name)) changes.set[name] = toWrite(context, wanted, field);
    else if (wanted === undefined) changes.removeBlocks.push(...blocksNamed(holder, name));
    else add(field.shape, [wanted]);
  }
  return [...splices, ...changeMembers(context.text, holder, changes)];
}

/** A block of a typed resource, in Kubernetes' shape. */
export function blockPart(context: ResourceContext, holder: Block, own: BlockField): ManifestPart {
  const inner = new Map<string, ManifestPart>();
  for (const [key, field] of Object.entries(own.shape)) {
    const part = fieldPart(context, holder, nameOf(key, field), field);
    if (part) inner.set(key, part);
  }
  const part = {
    json: own.kind === 'probe' ? probeJson(inner) : jsonOf(inner),
    line: holder.line,
    inner,
    body: holder,
  };
  return { ...part, edit: (after) => editBlock(context, holder, own, part, isJsonObject(after) ? after : {}) };
}
