import { isJsonObject } from '../../../model/collections/json';
import { defaultAt, haveSameShape, meanTheSame, stepsOf } from './differences';
import { childOf, keyAt, startsWith, type KeyPath, type KeyWrite } from './key-tree';
import type { Binding } from './markers';

/** One field of a container, with all that is under it, and what it is to become. Undefined stands for absent. */
export interface FieldGoal {
  field: KeyPath;
  before: unknown;
  after: unknown;
  /** The part of `after` that was asked for by name, as a merge patch. */
  edit: unknown;
}

export interface BoundWrite extends KeyWrite {
  binding: Binding;
}

/** The block that holds most of the field already. Of two alike, the first. */
function blockFor(tree: unknown, bindings: readonly Binding[], field: KeyPath): Binding | undefined {
  const reachOf = ({ key, field: own }: Binding): number =>
    field.findLastIndex(
      (_, depth) => depth >= own.length && keyAt(tree, [...key, ...field.slice(own.length, depth + 1)]) !== undefined,
    );
  const depthOf = (binding: Binding): number => Math.max(binding.field.length, reachOf(binding) + 1);
  return bindings
    .filter((binding) => binding.isBlock && startsWith(field, binding.field))
    .filter((binding) => field.slice(binding.field.length).every((step) => typeof step === 'string'))
    .sort((a, b) => depthOf(b) - depthOf(a))[0];
}

/** The writes that should reach the goal, going by the bindings. Null where a field that was asked for has no key. */
export function assign(tree: unknown, bindings: readonly Binding[], goal: FieldGoal): BoundWrite[] | null {
  const { field, before, after, edit } = goal;
  const isNeeded = !meanTheSame(before, after, field);
  // A default that was asked for is spelt out where there is a key for it.
  if (!isNeeded && (before !== undefined || !edit)) return [];
  const own = bindings.find(
    (each) => !each.isBlock && each.field.length === field.length && startsWith(field, each.field),
  );
  const block = blockFor(tree, bindings, field);
  const byBlock = block && [{ binding: block, path: [...block.key, ...field.slice(block.field.length)], value: after }];

  if (after === undefined && own) {
    if (byBlock) return [{ binding: own, path: own.key, value: undefined }];
    // The template prints this field whatever the key holds.
    const usual = defaultAt(field);
    return [{ binding: own, path: own.key, value: usual === undefined ? undefined : own.keyValueFor(usual) }];
  }
  const value = isJsonObject(after) ? undefined : own?.keyValueFor(after);
  if (own && value !== undefined) return [{ binding: own, path: own.key, value }];

  if (haveSameShape(before, after) || (isJsonObject(after) && !block)) {
    const parts = stepsOf(before, after).map((step) => {
      const part = { field: [...field, step], before: childOf(before, step), after: childOf(after, step) };
      return assign(tree, bindings, { ...part, edit: childOf(edit, step) });
    });
    if (parts.every((part) => part !== null)) return parts.flat();
  }
  // A field may come or go by itself, as when a key turns the template to another handler.
  const needsKey = isNeeded && [edit, before, after].every((each) => each !== undefined);
  return byBlock ?? (needsKey ? null : []);
}
