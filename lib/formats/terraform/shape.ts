import { isJsonObject, type JsonObject } from '../../model/collections/json';
import type { NewBlock } from '../hcl/print';

/** How the provider writes one field of Kubernetes. A `hint` is a text that is better left out than unknown. */
export type FieldSchema = { name?: string; fallback?: string; onlyIfWritten?: true } & (
  | { kind: 'text' | 'hint' | 'number' | 'port' | 'flag' | 'texts' | 'map' }
  | { kind: 'block' | 'blocks' | 'probe'; shape: BlockSchema }
);

/** By Kubernetes' names. The provider's are the same in snake case, unless a field gives another. */
export type BlockSchema = Record<string, FieldSchema>;

export const TEXT: FieldSchema = { kind: 'text' };
export const NUMBER: FieldSchema = { kind: 'number' };
export const PORT: FieldSchema = { kind: 'port' };
export const FLAG: FieldSchema = { kind: 'flag' };
export const TEXTS: FieldSchema = { kind: 'texts' };
export const MAP: FieldSchema = { kind: 'map' };

export function textOr(fallback: string): FieldSchema {
  return { kind: 'text', fallback };
}

export function block(shape: BlockSchema, name?: string): FieldSchema {
  return { kind: 'block', name, shape };
}

/** A list, written as one block for each of its items. */
export function blocks(name: string, shape: BlockSchema): FieldSchema {
  return { kind: 'blocks', name, shape };
}

/** For a field that would be a false claim, even as unknown, where an expression stands for all of its parent. */
export function ifWritten(field: FieldSchema): FieldSchema {
  return { ...field, onlyIfWritten: true };
}

export function snakeCase(key: string): string {
  return key.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
}

export function nameOf(key: string, field: FieldSchema): string {
  return field.name ?? snakeCase(key);
}

/** The field that a key of an object, or an item of a list, is. What no shape names is read as it stands. */
export function fieldIn(parent: FieldSchema | undefined, key?: string): FieldSchema | undefined {
  if (parent?.kind === 'map' || parent?.kind === 'texts') return TEXT;
  if (!parent || !('shape' in parent)) return undefined;
  if (key === undefined) return block(parent.shape);
  return Object.hasOwn(parent.shape, key) ? parent.shape[key] : undefined;
}

export function newBlock(type: string, shape: BlockSchema, object: JsonObject): NewBlock {
  const attributes: JsonObject = {};
  const inner: NewBlock[] = [];
  for (const [key, field] of Object.entries(shape)) {
    const name = nameOf(key, field);
    if (!('shape' in field)) {
      attributes[name] = object[key] ?? undefined;
      continue;
    }
    const items = [object[key]].flat().filter(isJsonObject);
    inner.push(...items.map((item) => newBlock(name, field.shape, item)));
  }
  return { type, attributes, blocks: inner };
}
