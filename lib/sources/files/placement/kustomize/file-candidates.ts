import { isJsonObject } from '../../../../model/collections/json';
import { childOf, childrenOf, type KeyPath } from '../key-tree';
import type { Candidate } from '../markers';

/** The names that lead to a child. The value of a JSON patch's operation stands for what its pointer names. */
function namesOf(parent: unknown, step: string | number, names: readonly string[]): string[] | null {
  const [op, pointer] = [childOf(parent, 'op'), childOf(parent, 'path')];
  if (typeof op !== 'string' || typeof pointer !== 'string') return step === '$patch' ? null : [...names, String(step)];
  return step === 'value' && op !== 'test' ? pointer.split('/') : null;
}

/** The keys of a manifest, or of any kind of patch, that may be the container or set a part of its section. */
export function candidatesIn(
  value: unknown,
  sought: { container: string; section: string },
  path: KeyPath = [],
  names: string[] = [],
): Candidate[] {
  const isInSection = names.includes(sought.section);
  if (isInSection && !isJsonObject(value)) return value === null ? [] : [{ path, like: value }];
  const isContainer = childOf(value, 'name') === sought.container && /containers$/i.test(names.at(-2) ?? '');
  const inner = childrenOf(value).flatMap(([step, child]) => {
    const childNames = namesOf(value, step, names);
    return childNames ? candidatesIn(child, sought, [...path, step], childNames) : [];
  });
  return isInSection || isContainer ? [{ path, like: value }, ...inner] : inner;
}
