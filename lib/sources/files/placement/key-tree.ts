import { applySplices } from '../../../formats/format';
import { editDocuments, printDocument, readDocuments } from '../../../formats/yaml/documents';
import { indexOfName, isJsonObject, valueAt, type FieldPath } from '../../../model/collections/json';

// Values and patches as trees. A string that holds YAML, such as an inline patch or a probe that a chart
// passes through `tpl`, is read and written as a part of the tree.

export type KeyPath = readonly (string | number)[];

export interface Key {
  path: KeyPath;
  value: unknown;
}

/** Sets a key, or with `undefined` removes it. */
export type KeyWrite = Key;

const ACTION_LINE = /(?<=^ {0,80})\{\{.{0,1000}\}\}(?= {0,80}\r?$)/gm;
const ACTION = /\{\{.{0,1000}?\}\}/g;
const MAY_BE_YAML = /^ {0,80}(?:- |\[ ?\{|[\w"']{1,80}:(?:\s|$))/m;
/** A longer text is a dashboard or a program's configuration, and is slow to search. */
const MAX_YAML_LENGTH = 20_000;

/** Every character keeps its place, so an edit of this text fits the original. */
function withoutActions(text: string): string {
  return text
    .replace(ACTION_LINE, ({ length }) => '#'.repeat(length))
    .replace(ACTION, ({ length }) => 'x'.repeat(length));
}

export function isCollection(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

/** The mapping or list that a string holds. Any other value is returned as it is. */
function opened(value: unknown): unknown {
  if (typeof value !== 'string' || value.length > MAX_YAML_LENGTH || !MAY_BE_YAML.test(value)) return value;
  const documents = readDocuments(withoutActions(value));
  return documents?.length === 1 && isCollection(documents[0]) ? documents[0] : value;
}

/** As a template's `if` has it, but for `false` and 0. */
export function isUnset(value: unknown): boolean {
  return isCollection(value) ? Object.keys(value).length === 0 : (value ?? '') === '';
}

export function childOf(value: unknown, step: string | number): unknown {
  return valueAt(value, [String(step)]);
}

export function childrenOf(value: unknown): [string | number, unknown][] {
  if (Array.isArray(value)) return [...value.entries()];
  return isJsonObject(value) ? Object.entries(value) : [];
}

export function keyAt(root: unknown, path: KeyPath): unknown {
  return path.reduce<unknown>((value, step) => opened(childOf(value, step)), opened(root));
}

/** Parents come before their children. */
export function keysIn(root: unknown, path: KeyPath = []): Key[] {
  const value = opened(root);
  return [{ path, value }, ...childrenOf(value).flatMap(([step, child]) => keysIn(child, [...path, step]))];
}

export function toKeyPath(root: unknown, path: FieldPath): KeyPath {
  return path.map((step, depth) => {
    const parent = valueAt(root, path.slice(0, depth));
    if (typeof step !== 'string') return indexOfName(parent, step.name);
    return Array.isArray(parent) ? Number(step) : step;
  });
}

export function startsWith(path: KeyPath, prefix: KeyPath): boolean {
  return prefix.every((step, depth) => step === path[depth]);
}

/** "probes.liveness.timeoutSeconds", "sidecars[0].name" */
export function formatKey(path: KeyPath): string {
  return path.map((step, depth) => (typeof step === 'number' ? `[${step}]` : depth ? `.${step}` : step)).join('');
}

function withKey(root: unknown, path: KeyPath, value: unknown): unknown {
  const [step, ...rest] = path;
  // A key whose default is an empty string takes its block as text.
  const isBlock = step === undefined ? isJsonObject(value) : value !== undefined;
  if (root === '' && isBlock) return `${printDocument(withKey({}, path, value))}\n`;
  if (step === undefined) return value;
  const held = opened(root);
  if (typeof root === 'string' && held !== root)
    return applySplices(root, editDocuments(withoutActions(root), [withKey(held, path, value)]));
  const old = childOf(root, step);
  if (old === undefined && value === undefined) return root;
  const inner = withKey(old, rest, value);
  if (typeof step === 'number') return (root as unknown[]).toSpliced(step, 1, ...(inner === undefined ? [] : [inner]));
  const entries = Object.entries({ ...(isJsonObject(root) && root), [step]: inner });
  return Object.fromEntries(entries.filter(([, kept]) => kept !== undefined));
}

/** A copy. Throws "locked" where the YAML in a string cannot be edited. */
export function withKeys(root: unknown, writes: readonly KeyWrite[]): unknown {
  return writes.reduce((tree, { path, value }) => withKey(tree, path, value), root);
}
