import { printDocument } from '../../../../formats/yaml/documents';
import {
  indexOfName,
  isJsonObject,
  valueAt,
  type FieldPath,
  type JsonObject,
} from '../../../../model/collections/json';
import { editBetween } from '../../../../model/probe/probe-edit';
import { pointerTo } from '../../../../owners/field-patch';
import { isCustomResource } from '../../../../owners/registry';
import { differencesOf } from '../differences';

/** A field of a rendered object, and what it is to become. Undefined stands for absent. */
export interface ObjectGoal {
  object: JsonObject;
  path: FieldPath;
  after: unknown;
}

/** An entry of `patches`, as a kustomization and Flux's post-renderers take it. */
export interface PatchEntry {
  target: { kind: string; name: string; namespace?: string };
  patch: string;
}

/** Kustomize moves the entries that a patch names to the front, so those that stand before them are named too. */
function nestInOrder(holder: unknown, [step, ...rest]: FieldPath, value: unknown): unknown {
  if (step === undefined) return value;
  const inner = nestInOrder(valueAt(holder, [step]), rest, value);
  if (typeof step === 'string') return { [step]: inner };
  const preceding = (holder as { name: string }[]).slice(0, indexOfName(holder, step.name));
  return [...preceding.map(({ name }) => ({ name })), { ...step, ...(inner as JsonObject) }];
}

function mergePatchOf({ object, path, after }: ObjectGoal, name: string): unknown {
  const before = valueAt(object, path);
  const edit = editBetween(isJsonObject(before) ? before : null, isJsonObject(after) ? after : null);
  const { apiVersion, kind } = object;
  return { apiVersion, kind, metadata: { name }, ...(nestInOrder(object, path, edit) as JsonObject) };
}

function jsonPatchOf({ object, path, after }: ObjectGoal): unknown {
  const guards = path.flatMap((step, depth) =>
    typeof step === 'string'
      ? []
      : { op: 'test', path: pointerTo(object, [...path.slice(0, depth + 1), 'name']), value: step.name },
  );
  const operations = differencesOf(valueAt(object, path), after).map((difference) => {
    const pointer = pointerTo(object, [...path, ...difference.path.map(String)]);
    if (difference.after === undefined) return { op: 'remove', path: pointer };
    return { op: difference.before === undefined ? 'add' : 'replace', path: pointer, value: difference.after };
  });
  return [...guards, ...operations];
}

/** The likelier first. A merge gets a custom resource's lists wrong, and a number in place of a quoted string. */
export function patchesFor(goal: ObjectGoal, name: string): unknown[] {
  const { object, path } = goal;
  const unquotes = differencesOf(valueAt(object, path), goal.after).some(
    ({ before, after }) => typeof before === 'string' && typeof after === 'number',
  );
  const inList = path.some((step) => typeof step !== 'string');
  const isCustom = isCustomResource({ apiVersion: String(object.apiVersion), kind: String(object.kind) });
  const patches = [mergePatchOf(goal, name), jsonPatchOf(goal)];
  return unquotes || (inList && isCustom) ? patches.reverse() : patches;
}

export function patchEntry(target: PatchEntry['target'], patch: unknown): PatchEntry {
  return { target, patch: `${printDocument(patch)}\n` };
}
