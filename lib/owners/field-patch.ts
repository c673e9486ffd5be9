import type { FieldEdit } from '../model/kubernetes/destination';
import {
  indexOfName,
  isJsonObject,
  sameJson,
  valueAt,
  type FieldPath,
  type JsonObject,
} from '../model/collections/json';
import type { Manifest } from '../model/kubernetes/manifest';
import type { ProbeType } from '../model/probe/probe';

export type PatchOperation = { op: 'test' | 'add'; path: string; value: unknown } | { op: 'remove'; path: string };

/** Sets a field, or with null removes it. */
export type FieldWrite<Part extends string = ProbeType> = Pick<FieldEdit<Part>, 'part' | 'path'> & { value: unknown };

export interface FieldPatch<Part extends string> {
  /** Each write that changes something. */
  edits: FieldEdit<Part>[];
  /**
   * A JSON patch that fails unless the object, the list entries on the way and the fields themselves are still as they
   * were read. A resourceVersion would be no use as the guard: status writes move it all through a restart loop.
   */
  operations: PatchOperation[];
  result: Manifest;
}

export function heldAt(root: unknown, path: FieldPath): unknown {
  return valueAt(root, path) ?? null;
}

export function holds(root: unknown, path: FieldPath, value: unknown): boolean {
  return sameJson(heldAt(root, path), value);
}

/** The value inside the parents that the path names. */
export function nest(path: FieldPath, value: unknown): unknown {
  return path.reduceRight(
    (inner, step) => (typeof step === 'string' ? { [step]: inner } : [{ ...step, ...(inner as JsonObject) }]),
    value,
  );
}

/** An entry that is not there yet goes at the end of its list. */
export function pointerTo(root: unknown, path: FieldPath): string {
  const tokens = path.map((step, depth) => {
    if (typeof step === 'string') return step.replaceAll('~', '~0').replaceAll('/', '~1');
    const index = indexOfName(valueAt(root, path.slice(0, depth)), step.name);
    return index < 0 ? '-' : index;
  });
  return `/${tokens.join('/')}`;
}

function withValue(root: unknown, [step, ...rest]: FieldPath, value: unknown): unknown {
  if (step === undefined) return value;
  const inner = withValue(valueAt(root, [step]), rest, value);
  if (typeof step === 'string') {
    const entries = Object.entries({ ...(root as JsonObject), [step]: inner });
    return Object.fromEntries(entries.filter(([key]) => key !== step || inner !== null));
  }
  const list = root as unknown[];
  const index = indexOfName(list, step.name);
  if (index < 0) return [...list, inner];
  return inner === null ? list.toSpliced(index, 1) : list.with(index, inner);
}

function guardsFor(root: unknown, path: FieldPath): PatchOperation[] {
  const names = path.flatMap((step, depth): PatchOperation[] => {
    const entry = path.slice(0, depth + 1);
    if (typeof step === 'string' || !heldAt(root, entry)) return [];
    return [{ op: 'test', path: `${pointerTo(root, entry)}/name`, value: step.name }];
  });
  // Only the whole list can show that nobody has appended the same entry.
  const tested = pointerTo(root, path).endsWith('/-') ? path.slice(0, -1) : path;
  return [...names, { op: 'test', path: pointerTo(root, tested), value: heldAt(root, tested) }];
}

/** A JSON patch adds nothing whose parent is missing, so the write begins at the first step that is. */
function highestWrite(root: unknown, { path, value }: FieldWrite<string>): Pick<FieldWrite, 'path' | 'value'> {
  const depth = path.findIndex((_, index) => heldAt(root, path.slice(0, index + 1)) === null) + 1;
  const step = path[depth - 1];
  if (step === undefined || depth === path.length) return { path, value };
  const inner = nest(path.slice(depth), value);
  return {
    path: path.slice(0, depth),
    value: typeof step === 'string' ? inner : { ...step, ...(inner as JsonObject) },
  };
}

/** Makes the writes one after another, and touches nothing else. */
export function patchFields<Part extends string>(manifest: Manifest, writes: FieldWrite<Part>[]): FieldPatch<Part> {
  const edits: FieldEdit<Part>[] = [];
  const operations: PatchOperation[] = [{ op: 'test', path: '/metadata/uid', value: manifest.metadata.uid }];
  const tested = new Set<string>();
  let result: unknown = manifest;
  for (const write of writes) {
    const before = heldAt(result, write.path);
    if (sameJson(before, write.value)) continue;
    const { path, value } = highestWrite(result, write);
    const pointer = pointerTo(result, path);
    for (const guard of guardsFor(result, path)) {
      if (!tested.has(JSON.stringify(guard))) operations.push(guard);
      tested.add(JSON.stringify(guard));
    }
    operations.push(value === null ? { op: 'remove', path: pointer } : { op: 'add', path: pointer, value });
    const created = path.length < write.path.length ? { depth: path.length, value } : null;
    edits.push({ part: write.part, path: write.path, before, after: write.value, created });
    result = withValue(result, path, value);
  }
  return { edits, operations, result: result as Manifest };
}

/** The edits with what the API server made of them, which may be to add defaults. */
export function asStored<Part extends string>(edits: FieldEdit<Part>[], stored: Manifest): FieldEdit<Part>[] {
  return edits.map(({ created, ...edit }) => ({
    ...edit,
    after: heldAt(stored, edit.path),
    created: created && { ...created, value: heldAt(stored, edit.path.slice(0, created.depth)) },
  }));
}

function isVacant(root: unknown, path: FieldPath): boolean {
  const value = valueAt(root, path);
  const ownKeys = typeof path.at(-1) === 'string' ? 0 : 1;
  return Array.isArray(value) ? value.length === 0 : isJsonObject(value) && Object.keys(value).length === ownKeys;
}

/** The writes that undo the edits, with the parents that they created and that nobody has used since. */
export function undoWrites<Part extends string>(manifest: Manifest, edits: FieldEdit<Part>[]): FieldWrite<Part>[] {
  const writes: FieldWrite<Part>[] = edits
    .toReversed()
    .map(({ part, path, before }) => ({ part, path, value: before }));
  const roots = edits.flatMap(({ path, created }) =>
    created ? { ...created, path: path.slice(0, created.depth) } : [],
  );
  for (const { part, path } of edits.toReversed()) {
    for (let depth = path.length - 1; depth > 0; depth--) {
      const parent = path.slice(0, depth);
      const root = roots.find((each) => sameJson(each.path, parent.slice(0, each.depth)));
      if (!root) break;
      // What the API server put there by default goes too, as long as nothing else was added.
      const untouched = holds(manifest, root.path, root.value);
      if (untouched || isVacant(patchFields(manifest, writes).result, parent)) {
        writes.push({ part, path: parent, value: null });
      }
    }
  }
  // One removal does for all that lies beneath it.
  return writes.filter(
    ({ path }, index) =>
      !writes.some(
        (other, at) =>
          other.value === null &&
          (other.path.length < path.length || at < index) &&
          sameJson(other.path, path.slice(0, other.path.length)),
      ),
  );
}
