import { isJsonObject } from '../../../../model/collections/json';
import { childOf, childrenOf, isCollection, opened, type KeyPath } from '../key-tree';
import type { Candidate } from '../markers';

/** A field, and the mapping that holds it, as they are told in a manifest or in any kind of patch. */
export interface SoughtField {
  name: string;
  isHolder(mapping: Record<string, unknown>, names: readonly string[]): boolean;
}

/** The names that lead to a child. The value of a JSON patch's operation stands for what its pointer names. */
function namesOf(parent: unknown, step: string | number, names: readonly string[]): string[] | null {
  const [op, pointer] = [childOf(parent, 'op'), childOf(parent, 'path')];
  if (typeof op !== 'string' || typeof pointer !== 'string') return step === '$patch' ? null : [...names, String(step)];
  return step === 'value' && op !== 'test' ? pointer.split('/') : null;
}

/** The keys under `root` that may set a part of the field, or hold it. */
export function candidatesIn(root: unknown, field: SoughtField, path: KeyPath, names: string[] = []): Candidate[] {
  const isInField = names.includes(field.name);
  const value = isInField ? root : opened(root);
  if (isInField && !isJsonObject(value)) return value === null || value === '' ? [] : [{ path, like: value }];
  if (!isCollection(value)) return [];
  const own = isJsonObject(value) && (isInField || field.isHolder(value, names)) ? [{ path, like: value }] : [];
  const inner = childrenOf(value).flatMap(([step, child]) => {
    const childNames = namesOf(value, step, names);
    return childNames ? candidatesIn(child, field, [...path, step], childNames) : [];
  });
  return [...own, ...inner];
}
